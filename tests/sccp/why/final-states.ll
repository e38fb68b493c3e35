; What was once a first guess is not told as the fact. A `why` comment gives the function, the subject, the root, and
; phrases of the explanation between bars. A phrase after `!` must not be in it.

@bonus = internal global i32 10
@slot = internal global ptr @first
@first = global i32 0

declare void @keep(i1)

; why @total %sum constant: it takes the result of @twice (8) | nothing comes from the dead block %odd | %odd is dead | the solver assumed the state | !unknown
define i32 @total(i1 %more) {
entry:
  %start = call i32 @twice(i32 4)
  br label %loop
loop:
  %now = phi i32 [ %start, %entry ], [ %then, %join ]
  %usual = icmp eq i32 %now, 8
  br i1 %usual, label %join, label %odd
odd:
  %other = add i32 %now, 1
  br label %join
join:
  %then = phi i32 [ %now, %loop ], [ %other, %odd ]
  br i1 %more, label %loop, label %out
out:
  %bonus = load i32, ptr @bonus
  %sum = add i32 %then, %bonus
  ret i32 %sum
}

define internal i32 @twice(i32 %n) {
  %double = shl i32 %n, 1
  ret i32 %double
}

; why @walk %beyond bound: there %inside is true, an icmp ult with 64. That narrows %at (overdefined) | !%at is 0
; why @walk %at widening: Earlier it was in [0, 3) | so widening gave up
define void @walk() {
entry:
  br label %test
test:
  %at = phi i32 [ 0, %entry ], [ %on, %step ]
  %inside = icmp ult i32 %at, 64
  br i1 %inside, label %step, label %end
step:
  %beyond = icmp ugt i32 %at, 63
  call void @keep(i1 %beyond)
  %on = add i32 %at, 1
  br label %test
end:
  ret void
}

; why @least ret constant: the phi merges 0 from %entry and %lower (0) from %scan | This is a cycle | %byte (overdefined) | !edges feasible
define i32 @least(ptr %data, i1 %more) {
entry:
  br label %scan
scan:
  %low = phi i32 [ 0, %entry ], [ %lower, %scan ]
  %byte = load i8, ptr %data
  %wide = zext i8 %byte to i32
  %stays = icmp sle i32 %low, %wide
  %lower = select i1 %stays, i32 %low, i32 %wide
  br i1 %more, label %scan, label %done
done:
  ret i32 %lower
}

; why @swap %after constant: %local in %same (@first) from the store in @swap on line 77
define ptr @swap() {
entry:
  %local = alloca i32
  %before = load ptr, ptr @slot
  %equal = icmp eq ptr %before, %local
  br i1 %equal, label %same, label %other
same:
  store ptr %local, ptr @slot
  ret ptr null
other:
  %after = load ptr, ptr @slot
  ret ptr %after
}

; why @shift %a order: %b (in [1, 8)) by the call in @shift | LLVM never visits the call again | leaves out values
define internal void @shift(i32 %a, i32 %b, i1 %more) {
entry:
  br i1 %more, label %again, label %stop
again:
  call void @shift(i32 %b, i32 7, i1 %more)
  br label %stop
stop:
  ret void
}

define void @start(i1 %more) {
  call void @shift(i32 1, i32 1, i1 %more)
  ret void
}
