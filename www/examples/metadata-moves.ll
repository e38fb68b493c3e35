; Metadata that one function uses is written with that function,
; so that a reader can leave it until it needs the body. A second
; user changes that.

define i8 @first(ptr %p) {
entry:
  %flag = load i8, ptr %p, !range !0, !note !1
  ret i8 %flag
}

define i8 @second(ptr %p) {
entry:
  %flag = load i8, ptr %p, !range !0
  ret i8 %flag
}

!0 = !{i8 0, i8 2}
!1 = !{!"only @first has this"}

;; at metadata start: Each node belongs to the first function that
;;   reaches it, until another does.
;; at metadata number !0: `!0` is, as far as anyone knows yet, for
;;   `@first` alone.
;; at metadata move !0: `!0` has a second user. A function's group is
;;   gone once that function is written, so the node must go to the
;;   module.
;; at metadata move metadata i8 0 1: `i8 0` follows its node, as does
;;   all else below it.
;; at metadata end: `!1` has stayed with `@first`. In debug info most
;;   nodes are like it, which is what makes loading one function cheap.
