; Operands are numbered before their users, except that a distinct
; node waits until the uniqued nodes around it are done.

!named = !{!0}

!0 = !{!1, !2}
!1 = distinct !{!3}
!2 = !{!"uniqued"}
!3 = !{!"behind the distinct node"}
