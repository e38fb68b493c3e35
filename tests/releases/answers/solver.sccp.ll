; ModuleID = '<stdin>'
source_filename = "solver"
target datalayout = "e"

@words = constant [10 x i32] [i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9]
@kept = global i8 0

; Function Attrs: denormal_fpenv(preservesign)
define float @flushed() #0 {
  ret float 0.000000e+00
}

define float @string_means_nothing() #1 {
  ret float 9.999940e-41
}

define i1 @bundle(ptr %p) {
  call void @llvm.assume(i1 true) [ "nonnull"(ptr %p) ]
  ret i1 false
}

define i8 @product(i8 range(i8 16, 32) %a, i8 range(i8 16, 32) %b, i8 range(i8 -3, 100) %c) {
  %wraps = mul nuw i8 %a, %b
  %bounded = mul nsw i8 %c, %a
  %r = select i1 true, i8 %wraps, i8 %c
  ret i8 %r
}

; Function Attrs: noipa
define internal i32 @hidden(i32 %x) #2 {
  ret i32 %x
}

; Function Attrs: nounwind willreturn memory(none)
define internal i32 @marked() #3 !implicit.ref !0 {
  ret i32 1
}

define i32 @caller() {
  %a = call i32 @hidden(i32 3)
  %b = call i32 @marked()
  %r = add i32 %a, %b
  ret i32 %r
}

define void @folds(ptr %out) {
  store <10 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9>, ptr %out, align 64
  store b64 4294967296, ptr %out, align 4
  store i16 50, ptr %out, align 2
  store i16 2, ptr %out, align 2
  store i16 -62, ptr %out, align 2
  %next = call double @nextafter(double 1.000000e+00, double 2.000000e+00)
  store double f0x3FF0000000000001, ptr %out, align 8
  store float +nan(0x1), ptr %out, align 4
  store bfloat -2.658460e+36, ptr %out, align 2
  store <2 x i16> <i16 poison, i16 513>, ptr %out, align 4
  ret void
}

declare double @nextafter(double, double)

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #4

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i16 @llvm.clmul.i16(i16, i16) #5

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.minnum.f32(float, float) #5

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i16 @llvm.pdep.i16(i16, i16) #5

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i16 @llvm.pext.i16(i16, i16) #5

attributes #0 = { denormal_fpenv(preservesign) }
attributes #1 = { "denormal-fp-math"="preserve-sign" }
attributes #2 = { noipa }
attributes #3 = { nounwind willreturn memory(none) }
attributes #4 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }
attributes #5 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!0 = !{ptr @kept}
