; ModuleID = '<stdin>'
source_filename = "solver"
target datalayout = "e"

@words = constant [10 x i32] [i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9]
@kept = global i8 0

; Function Attrs: denormal_fpenv(preservesign)
define float @flushed() #0 {
  %r = fadd float 9.999940e-41, 0.000000e+00
  ret float %r
}

; Function Attrs: denormal_fpenv(preservesign)
define float @string_means_nothing() #0 {
  %r = fadd float 9.999940e-41, 0.000000e+00
  ret float %r
}

define i1 @bundle(ptr %p) {
  call void @llvm.assume(i1 true) [ "nonnull"(ptr %p) ]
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

; Function Attrs: noipa
define internal i32 @hidden(i32 %x) #1 {
  ret i32 %x
}

; Function Attrs: nounwind willreturn memory(none)
define internal i32 @marked() #2 !implicit.ref !0 {
  ret i32 1
}

define i32 @caller() {
  %a = call i32 @hidden(i32 3)
  %b = call i32 @marked()
  %r = add i32 %a, %b
  ret i32 %r
}

define void @folds(ptr %out) {
  %wide = load <10 x i32>, ptr @words, align 64
  store <10 x i32> %wide, ptr %out, align 64
  %bytes = load b64, ptr @words, align 4
  store b64 %bytes, ptr %out, align 4
  %spread = call i16 @llvm.pdep.i16(i16 13, i16 -6)
  store i16 %spread, ptr %out, align 2
  %gathered = call i16 @llvm.pext.i16(i16 13, i16 -6)
  store i16 %gathered, ptr %out, align 2
  %carryless = call i16 @llvm.clmul.i16(i16 13, i16 -6)
  store i16 %carryless, ptr %out, align 2
  %next = call double @nextafter(double 1.000000e+00, double 2.000000e+00)
  store double %next, ptr %out, align 8
  %least = call float @llvm.minnum.f32(float +snan(0x1), float 1.000000e+00)
  store float %least, ptr %out, align 4
  %other = bitcast half -inf to bfloat
  store bfloat %other, ptr %out, align 2
  %lanes = bitcast <4 x i8> <i8 poison, i8 poison, i8 1, i8 2> to <2 x i16>
  store <2 x i16> %lanes, ptr %out, align 4
  ret void
}

declare double @nextafter(double, double)

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #3

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i16 @llvm.clmul.i16(i16, i16) #4

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.minnum.f32(float, float) #4

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i16 @llvm.pdep.i16(i16, i16) #4

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i16 @llvm.pext.i16(i16, i16) #4

attributes #0 = { denormal_fpenv(preservesign) }
attributes #1 = { noipa }
attributes #2 = { nounwind willreturn memory(none) }
attributes #3 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }
attributes #4 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!0 = !{ptr @kept}
