; Which of these values can LLVM prove constant? Press play and
; watch.

@limit = internal global i32 100

define i32 @main(i32 %n) {
entry:
  %six = call i32 @scale(i32 2, i32 3)
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %x = phi i32 [ %six, %entry ], [ %y, %latch ]
  %same = icmp eq i32 %x, 6
  br i1 %same, label %latch, label %change

change:
  %doubled = shl i32 %x, 1
  br label %latch

latch:
  %y = phi i32 [ %x, %loop ], [ %doubled, %change ]
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit

exit:
  %limit = load i32, ptr @limit
  %result = add i32 %y, %limit
  ret i32 %result
}

define internal i32 @scale(i32 %x, i32 %factor) {
entry:
  %product = mul i32 %x, %factor
  ret i32 %product
}

;; at ipsccp start: This is LLVM's constant propagation, one step at a
;;   time. Press Play, or paste your own IR over this.
;; at ipsccp change @scale:%x: `%x` is known because `@scale` is
;;   internal: every call of it is in sight.
;; at ipsccp feasible @main:%loop->%latch: `%same` is true, so only one
;;   edge out of `%loop` opens. The solver will never enter `%change`.
;; at ipsccp change @main:%i 4: `%i` really does vary. After a few trips
;;   round the loop, the solver stops following it.
;; at ipsccp end: `@main` always returns 106. Click any value to see why
;;   it has its state.
