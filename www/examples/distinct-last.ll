; Operands are numbered before their users, except that a distinct
; node waits until the uniqued nodes around it are done.

!named = !{!0}

!0 = !{!1, !2}
!1 = distinct !{!3}
!2 = !{!"uniqued"}
!3 = !{!"behind the distinct node"}

;; at metadata start: A reader can make a uniqued node at once only if
;;   it has all its operands. A distinct node can be filled in later at
;;   little cost.
;; ask metadata delay !1: `!0` has the operands `!1` and `!2`. Which of
;;   them will the walk enter first?
;; at metadata delay !1: `!1` is the first operand, and yet it is passed
;;   over.
;; at metadata number !0: `!0` and the uniqued nodes below it are done
;;   in one run, with nothing else between them.
;; at metadata resume !1: `!1` has its turn only now. In debug info,
;;   distinct nodes are what close the cycles.
;; at metadata end: The sort has put `!1` before every uniqued node, so
;;   none of those has to refer forward.
