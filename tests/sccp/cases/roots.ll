; One value for each kind of root. The `why` comments are as in `../why/final-states.ll`.

@exported = global i32 0
@mode = internal global i32 3
@table = internal global [2 x i32] [i32 1, i32 2]
@leaked = internal global i32 1
@hook = global ptr @taken

declare i32 @input()
declare void @keep(ptr)

; why @taken %x argument: @taken is used on line 7 other than by a direct call
define internal i32 @taken(i32 %x) {
  ret i32 %x
}

define weak i32 @replaceable() {
  ret i32 1
}

; why @scale %v different-constants: it is passed 2 by the call in @main on line 64 and 3
; why @scale %slow constant:
; why @scale %d constant:
; why @scale %entry->%slow constant:
; why @scale ret different-constants:
define internal i32 @scale(i32 %v, i32 %k) {
entry:
  %m = load i32, ptr @mode
  %big = icmp sgt i32 %m, 5
  br i1 %big, label %slow, label %out
slow:
  %d = sdiv i32 %v, %k
  br label %out
out:
  %r = phi i32 [ %d, %slow ], [ %v, %entry ]
  ret i32 %r
}

; why @unused %x unreachable:
define internal i32 @unused(i32 %x) {
  ret i32 %x
}

; why @main %sum argument: @main can be called from outside the module
; why @main %in callee: @input, which has no body
; why @main %one callee: may be replaced when linking
; why @main %indirect callee: follows only direct ones
; why @main %e memory: can be written from outside the module
; why @main %t memory: only scalars are tracked
; why @main %l memory: @leaked, which is used on line 72
; why @main %s memory: the stack slot %slot
; why @main %slot address:
; why @main %u undef: in place of undef
; why @main %either different-constants:
; why @main %i widening: may grow only
; why @main %done widening:
; why @main %lane no-rule:
; why @main %never bound:
; why @main %after undef:
; why @main %entry entry:
; why @main %orphan unreachable:
define i32 @main(i32 %n, i1 %c, ptr %f) {
entry:
  %a = call i32 @scale(i32 2, i32 4)
  %b = call i32 @scale(i32 3, i32 4)
  %sum = add i32 %a, %n
  %in = call i32 @input()
  %one = call i32 @replaceable()
  %indirect = call i32 %f()
  %e = load i32, ptr @exported
  %t = load i32, ptr @table
  call void @keep(ptr @leaked)
  %l = load i32, ptr @leaked
  %slot = alloca i32
  store i32 1, ptr %slot
  %s = load i32, ptr %slot
  %u = add i32 undef, 1
  %after = add i32 %n, %u
  %lane = extractelement <2 x i32> <i32 1, i32 2>, i32 0
  %low = and i32 %n, 7
  %never = icmp eq i32 %low, 9
  br i1 %c, label %left, label %join
left:
  br label %join
join:
  %either = phi float [ 1.0, %entry ], [ 2.0, %left ]
  br label %loop
loop:
  %i = phi i32 [ 0, %join ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 100
  br i1 %more, label %loop, label %done
orphan:
  br label %done
done:
  ret i32 %sum
}
