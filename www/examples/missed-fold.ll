; Two functions do the same, and both are called with 21. Only one
; call folds. Click %missed at the last step to see why.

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

;; at ipsccp start: Watch which functions are executable before any call
;;   has been seen.
;; at ipsccp enter @twice_escaped:%entry: `@twice_escaped` is internal,
;;   but `@handler` holds its address. Any code could load that and call
;;   it.
;; at ipsccp change @twice:%x: `%x` of the other function is 21, since
;;   its one call is the only way in.
;; at ipsccp change @main:%missed: `%missed` gets the result that holds
;;   for every possible caller, which says next to nothing.
;; at ipsccp end: Click `%missed` for the chain of causes. Then delete
;;   the line of `@handler`, and the difference folds to 0.
