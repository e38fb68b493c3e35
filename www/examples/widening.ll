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

;; at sccp start: Select `%i` to see its range grow on the number line.
;; at sccp change @count:%i 2: `%i` has now been 0 and 1. Two integers
;;   merge into a range, so nothing is given up yet.
;; at sccp change @count:%i 4: `%i` could go on like this for as many
;;   trips as an `i32` has values. LLVM lets a phi's range grow only
;;   about once for each of its edges, and then widens it to everything.
;; at sccp feasible @count:%loop->%exit: `%exit` comes to life only now.
;;   Until the widening, the loop seemed to run for ever.
;; at sccp end: The function returns 999, but SCCP cannot tell. Counting
;;   trips is left to the loop passes.
