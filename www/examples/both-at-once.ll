; Folding alone cannot show that %x is 1, because %other might reach it.
; Removing dead code alone cannot drop %other, because %x might not be 1.

define i32 @f(i1 %again) {
entry:
  br label %loop

loop:
  %x = phi i32 [ 1, %entry ], [ %y, %latch ]
  %is_one = icmp eq i32 %x, 1
  br i1 %is_one, label %latch, label %other

other:
  br label %latch

latch:
  %y = phi i32 [ %x, %loop ], [ 2, %other ]
  br i1 %again, label %loop, label %exit

exit:
  ret i32 %y
}
