; Two functions do the same, and both are called with 21. Only one call folds.
; Click %missed at the last step to see why.

@handler = global ptr @twice_escaped

define internal i32 @twice(i32 %x) {
entry:
  %result = shl i32 %x, 1
  ret i32 %result
}

define internal i32 @twice_escaped(i32 %x) {
entry:
  %result = shl i32 %x, 1
  ret i32 %result
}

define i32 @main() {
entry:
  %folded = call i32 @twice(i32 21)
  %missed = call i32 @twice_escaped(i32 21)
  %difference = sub i32 %folded, %missed
  ret i32 %difference
}
