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
