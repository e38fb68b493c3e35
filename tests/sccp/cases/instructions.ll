; What ranges do to single instructions.

declare void @use(...)
declare i32 @pure() memory(none) nounwind willreturn
declare range(i32 5, 6) i32 @five() memory(read) nounwind willreturn
declare range(i32 6, 7) i32 @noisy_six()

define void @signs_and_flags(i32 range(i32 0, 100) %x, ptr %p, <2 x i8> range(i8 1, 9) %v) {
  %wide = sext i32 %x to i64, !annotation !0
  %real = sitofp i32 %x to double
  %half = ashr exact i32 %x, 1
  %part = sdiv exact i32 %x, 3
  %rest = srem i32 %x, 3
  %after = add i32 %rest, 1
  %byte = trunc i32 %x to i8
  %shifted = shl i32 %x, 25
  %item = getelementptr inbounds i8, ptr %p, i32 %x
  %lanes = mul <2 x i8> %v, <i8 2, i8 3>
  %masked = and i32 %x, 127
  %splat = and <2 x i8> %v, <i8 15, i8 poison>
  call void (...) @use(i64 %wide, double %real, i32 %half, i32 %part, i32 %after, i8 %byte, i32 %shifted, ptr %item)
  call void (...) @use(<2 x i8> %lanes, i32 %masked, <2 x i8> %splat)
  ret void
}

define void @range_checks(i8 range(i8 0, 6) %x, i8 range(i8 2, 5) %y) {
  %moved = add i8 %x, -3
  %top = icmp ult i8 %moved, 3
  %high = and i8 %x, -2
  %pair = icmp eq i8 %high, 4
  %merged = or disjoint i8 %x, 16
  %low = icmp samesign ult i8 %merged, 18
  %order = call i8 @llvm.scmp(i8 %y, i8 3)
  %wider = call i32 @llvm.ucmp(i8 %y, i8 3)
  %narrow = call i2 @llvm.ucmp(i8 3, i8 %y)
  call void (...) @use(i1 %top, i1 %pair, i1 %low, i8 %order, i32 %wider, i2 %narrow)
  ret void
}

define i32 @calls_that_stay() {
  %a = call i32 @five()
  %b = call i32 @noisy_six()
  %c = call i32 @five() [ "other"() ]
  %d = call i32 @five() [ "deopt"() ]
  %ab = add i32 %a, %b
  %cd = add i32 %c, %d
  %sum = add i32 %ab, %cd
  ret i32 %sum
}

define { i8, i1 } @checked(i8 range(i8 0, 10) %x) {
  %pair = call { i8, i1 } @llvm.umul.with.overflow(i8 %x, i8 20)
  %value = extractvalue { i8, i1 } %pair, 0
  %wrapped = extractvalue { i8, i1 } %pair, 1
  %first = insertvalue { i8, i1 } poison, i8 %value, 0
  %whole = insertvalue { i8, i1 } %first, i1 %wrapped, 1
  %chosen = select i1 true, { i8, i1 } %whole, { i8, i1 } zeroinitializer
  ret { i8, i1 } %chosen
}

define i32 @lanes_left(i64 %n) vscale_range(2, 4) {
  %length = call i32 @llvm.experimental.get.vector.length(i64 %n, i32 4, i1 true)
  ret i32 %length
}

define i32 @lanes_that_fit(i8 range(i8 1, 4) %n) {
  %length = call i32 @llvm.experimental.get.vector.length(i8 %n, i32 4, i1 false)
  ret i32 %length
}

define i32 @lanes_without_a_bound(i32 %n) {
  %length = call i32 @llvm.experimental.get.vector.length(i32 %n, i32 4, i1 true)
  ret i32 %length
}

define i32 @skipped() noinline optnone {
  %two = add i32 1, 1
  ret i32 %two
}

!0 = !{!"kept only by the original"}
