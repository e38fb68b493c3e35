; PowerPC keeps an i1 in a condition register, but returns it in an integer one.
; Widening a whole web of phis saves moving the value between the two.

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
