; Two calls pass different constants, so the function that
; they share can know neither. Each gets a clone.

define internal i32 @scale(i32 %x, i1 %twice) {
entry:
  br i1 %twice, label %double, label %done
double:
  %doubled = shl i32 %x, 1
  br label %done
done:
  %result = phi i32 [ %x, %entry ], [ %doubled, %double ]
  ret i32 %result
}

define i32 @main(i32 %n) {
entry:
  %a = call i32 @scale(i32 21, i1 true)
  %b = call i32 @scale(i32 %n, i1 false)
  %right = icmp eq i32 %a, 42
  %answer = select i1 %right, i32 %b, i32 0
  ret i32 %answer
}

;; at ipsccp start: Specialization is forced here. By default LLVM leaves
;;   a function this small to the inliner.
;; at ipsccp change @scale:%twice 2: `%twice` is true in one call and
;;   false in the other, so both ways through the function stay.
;; at ipsccp clone @scale.specialized.1: `@scale` is copied for the call
;;   that passes false. The text now shows the states of the clone.
;; at ipsccp abandon @scale: `@scale` has no calls left, so it will go.
;; at ipsccp change @main:%a 2: `%a` was overdefined, and no merge can undo
;;   that. It is reset, with all that was computed from it.
;; at ipsccp end: The first call is folded to 42. The other clone does
;;   nothing but return its argument. Set Specialize to Off to compare.
