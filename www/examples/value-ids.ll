; Bitcode refers to values by number. The module's come first, and
; each function's go on from there.

@total = global i32 5

define i32 @add(i32 %a, i32 %b) {
entry:
  %sum = add i32 %a, %b
  ret i32 %sum
}

define void @bump(i32 %by) {
entry:
  %old = load i32, ptr @total
  %step = mul i32 %by, 3
  %new = call i32 @add(i32 %old, i32 %step)
  store i32 %new, ptr @total
  ret void
}
