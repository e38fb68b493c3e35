; PowerPC keeps an i1 in a condition register, but returns it in
; an integer one. Widening a whole web of phis saves moving the
; value between the two.

target triple = "powerpc64le-unknown-linux-gnu"

declare zeroext i1 @check(i32)

define zeroext i1 @valid(i32 %x, i1 %skip) {
entry:
  br i1 %skip, label %done, label %ask

ask:
  %answer = call zeroext i1 @check(i32 %x)
  br label %done

done:
  %result = phi i1 [ true, %entry ], [ %answer, %ask ]
  ret i1 %result
}

define zeroext i1 @positive(i32 %x, i1 %a, i1 %b) {
entry:
  %above = icmp sgt i32 %x, 0
  br i1 %a, label %reset, label %middle

reset:
  br label %middle

middle:
  %inner = phi i1 [ %above, %entry ], [ false, %reset ]
  br i1 %b, label %force, label %done

force:
  br label %done

done:
  %outer = phi i1 [ %inner, %middle ], [ true, %force ]
  ret i1 %outer
}

;; at bool-to-int start: A boolean is worth widening only if nothing on
;;   its way needs it in a condition register.
;; at bool-to-int decide @valid:%done+1: `%result` comes only from a
;;   call and a constant. Both can be had in an integer register for
;;   nothing.
;; at bool-to-int truncate @valid:%done+1: `%backToBool` keeps the IR
;;   well typed. The return widens its operand again, so the two cancel
;;   in code generation.
;; at bool-to-int strike @positive:%inner: `%above` is made in a
;;   condition register, so widening this phi would add a move rather
;;   than save one.
;; at bool-to-int strike @positive:%outer: `%outer` looked fine in the
;;   first round. One bad phi spoils all that it is joined to, which is
;;   why the search runs in rounds.
