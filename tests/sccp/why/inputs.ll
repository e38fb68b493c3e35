; Every input that matters is followed, and a remedy is offered only if it works. The comments are as in
; `final-states.ll`.

@width = internal global i32 8
@shared = global i32 2
@sizes = global [2 x i32] [i32 1, i32 2]
@handler = global ptr @taken

declare double @measure()
declare void @fill(ptr)
declare void @fail()

define void @resize(i32 %new) {
  store i32 %new, ptr @width
  ret void
}

; why @divide %quotient memory: it loads @width (overdefined) | %new (overdefined) from the store in @resize
define i32 @divide(ptr %p) {
  %dividend = load i32, ptr %p
  %divisor = load i32, ptr @width
  %quotient = udiv i32 %dividend, %divisor
  ret i32 %quotient
}

; why @choose %picked different-constants: which one depends on %sign (overdefined) | %n is overdefined | If %n were 1, %picked would be 9
define i32 @choose(i32 %n) {
entry:
  %sign = icmp slt i32 %n, 0
  br i1 %sign, label %below, label %join
below:
  br label %join
join:
  %picked = phi i32 [ 9, %entry ], [ 2, %below ]
  ret i32 %picked
}

; why @plain %x argument: Remedy 1: Make @plain internal (if no other module needs it): %x becomes 3
define i32 @plain(i32 %x) {
  ret i32 %x
}

; why @taken %x argument: !Remedy
define i32 @taken(i32 %x) {
  ret i32 %x
}

; why @main %count argument: !Remedy
; why @main %both memory: Remedy 1: Make @shared internal (if no other module needs it) and make @sizes constant
; why @main %length callee: it calls @measure, which has no body | !Remedy
; why @main %kept memory: mem2reg would turn this one into a register
; why @main %grown memory: Promote %plain and its like with mem2reg: %grown becomes 6
; why @main %filled memory: cannot promote this one, as the call on line 68 uses its address | !Remedy
define i32 @main(i32 %count) {
  %plain = alloca i32
  %lent = alloca i32
  %a = call i32 @plain(i32 3)
  %b = call i32 @taken(i32 3)
  %c = call i32 @main(i32 3)
  %one = load i32, ptr @shared
  %two = load i32, ptr @sizes
  %both = add i32 %one, %two
  %length = call double @measure()
  store i32 5, ptr %plain
  %kept = load i32, ptr %plain
  %grown = add i32 %kept, 1
  store i32 5, ptr %lent
  call void @fill(ptr %lent)
  %filled = load i32, ptr %lent
  ret i32 0
}

; A remedy for a check makes it pass, though the range with which it fails is wider.
; why @checked %bad argument: Remedy 1: Put a range on %index (if it is always in [0, 16)): %bad becomes false
; why @checked %missing memory: Remedy 1: Put !nonnull on %item
define void @checked(i32 %index, ptr %list) {
entry:
  %item = load ptr, ptr %list
  %missing = icmp eq ptr %item, null
  %bad = icmp uge i32 %index, 16
  br i1 %bad, label %panic, label %fine
panic:
  call void @fail()
  unreachable
fine:
  ret void
}

; why @counted %over widening: Bound %i with an llvm.assume (if it is always in [0, 101)): %over becomes false
; why @counted %last widening: !llvm.assume
define void @counted(i1 %more) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %fine ]
  %last = icmp eq i32 %i, 50
  %over = icmp ugt i32 %i, 100
  %next = add i32 %i, 1
  br i1 %over, label %panic, label %fine
panic:
  unreachable
fine:
  br i1 %more, label %loop, label %end
end:
  ret void
}

define internal i32 @stuck() {
  unreachable
}

; why @undefined %ratio undef: divides by zero | !Remedy
; why @undefined %shifted undef: is always poison or undefined | !Remedy
; why @undefined %later unreachable: The result of @stuck stays unknown: no executable block returns | !Remedy
define void @undefined() {
  %ratio = sdiv i32 1, 0
  %shifted = shl i8 1, 9
  %never = call i32 @stuck()
  %later = add i32 %never, 1
  ret void
}

; why @"a$b" %"c$d" argument: can be called from outside the module
define i32 @"a$b"(i32 %"c$d") {
  ret i32 %"c$d"
}

; A cycle is not its own cause: the step is what makes the sum vary.
; why @sum %total memory: %step is in [0, 2147483648) | !different constants
define i32 @sum(ptr %p, i1 %more) {
entry:
  br label %loop
loop:
  %total = phi i32 [ 0, %entry ], [ %next, %loop ]
  %half = load i32, ptr %p
  %step = lshr i32 %half, 1
  %twice = add i32 %total, %step
  %next = add i32 %twice, %step
  br i1 %more, label %loop, label %end
end:
  ret i32 %total
}

; Advice that goes without saying, or that rules out nearly every input, is not given.
; why @idle %less argument: !Remedy
; why @idle %field argument: !Remedy
; why @idle %product argument: fmul does not fold, as %x (overdefined) and %y (overdefined) are not constant
define void @idle(i32 %n, ptr %p, float %x, float %y) {
  %less = add nsw i32 %n, -1
  %field = getelementptr i8, ptr %p, i64 8
  %product = fmul float %x, %y
  ret void
}

; why @_ZN4demo4nameEi %x argument: and demo::name can be called from outside
define i32 @_ZN4demo4nameEi(i32 %x) {
  ret i32 %x
}
