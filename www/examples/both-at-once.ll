; Folding alone cannot show that %x is 1, because %other might
; reach it. Removing dead code alone cannot drop %other, because
; %x might not be 1.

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

;; at sccp start: Two facts here each need the other. SCCP finds both,
;;   by assuming the best until it is shown otherwise.
;; at sccp change @f:%x: `%x` has two inputs, but a phi counts only the
;;   edges that are known to run. A plain folder would have to wait for
;;   `%y`.
;; at sccp feasible @f:%loop->%latch: `%is_one` is true so far, so the
;;   edge to `%other` stays shut. Dead-code removal alone would have to
;;   keep it.
;; at sccp change @f:%y: `%y` never sees the 2, because that comes in by
;;   a shut edge.
;; at sccp revisit @f:%x: `%x` now gets its second input, and that is 1
;;   too. The assumption has held all the way round.
;; at sccp end: Nothing contradicts the assumption, so it is a fact:
;;   `%other` is dead and `@f` returns 1.
