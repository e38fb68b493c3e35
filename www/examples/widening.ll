; The counter's range grows by one on each trip round the loop.
; The solver does not wait for a thousand trips.

define i32 @count() {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 1000
  br i1 %more, label %loop, label %exit

exit:
  ret i32 %i
}
