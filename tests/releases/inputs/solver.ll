; What LLVM 23's solver knows that LLVM 22's does not, and the other way round.
source_filename = "solver"
target datalayout = "e"

@words = constant [10 x i32] [i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9]
@kept = global i8 0

define float @flushed() denormal_fpenv(preservesign) {
  %r = fadd float 1.0e-40, 0.0
  ret float %r
}

define float @string_means_nothing() "denormal-fp-math"="preserve-sign" {
  %r = fadd float 1.0e-40, 0.0
  ret float %r
}

define i1 @bundle(ptr %p) {
  call void @llvm.assume(i1 true) ["nonnull"(ptr %p)]
  %r = icmp eq ptr %p, null
  ret i1 %r
}

define i8 @product(i8 range(i8 16, 32) %a, i8 range(i8 16, 32) %b, i8 range(i8 -3, 100) %c) {
  %wraps = mul nuw i8 %a, %b
  %bounded = mul nsw i8 %c, %a
  %fits = icmp sgt i8 %bounded, -100
  %r = select i1 %fits, i8 %wraps, i8 %c
  ret i8 %r
}

define internal i32 @hidden(i32 %x) noipa {
  ret i32 %x
}

define internal i32 @marked() nounwind willreturn memory(none) !implicit.ref !0 {
  ret i32 1
}

define i32 @caller() {
  %a = call i32 @hidden(i32 3)
  %b = call i32 @marked()
  %r = add i32 %a, %b
  ret i32 %r
}

define void @folds(ptr %out) {
  %wide = load <10 x i32>, ptr @words
  store <10 x i32> %wide, ptr %out
  %bytes = load b64, ptr @words
  store b64 %bytes, ptr %out
  %spread = call i16 @llvm.pdep(i16 13, i16 -6)
  store i16 %spread, ptr %out
  %gathered = call i16 @llvm.pext(i16 13, i16 -6)
  store i16 %gathered, ptr %out
  %carryless = call i16 @llvm.clmul(i16 13, i16 -6)
  store i16 %carryless, ptr %out
  %next = call double @nextafter(double 1.0, double 2.0)
  store double %next, ptr %out
  %least = call float @llvm.minnum(float +snan(0x1), float 1.0)
  store float %least, ptr %out
  %other = bitcast half -inf to bfloat
  store bfloat %other, ptr %out
  %lanes = bitcast <4 x i8> <i8 poison, i8 poison, i8 1, i8 2> to <2 x i16>
  store <2 x i16> %lanes, ptr %out
  ret void
}

declare double @nextafter(double, double)

!0 = !{ptr @kept}
