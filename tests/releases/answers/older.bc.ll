; ModuleID = '<stdin>'
source_filename = "older"

@count = internal global i32 0

; Function Attrs: denormal_fpenv(preservesign|ieee, float: dynamic)
define i16 @f(ptr %p, i16 %h) #0 {
  %slot = alloca i8, align 1
  call void @llvm.lifetime.start.p0(ptr %slot)
  store float 1.000000e+00, ptr %p, align 4
  %1 = bitcast i16 %h to half
  %2 = fpext half %1 to float
  %3 = fptrunc float %2 to half
  %4 = bitcast half %3 to i16
  %caller = call ptr @llvm.returnaddress.p0(i32 0)
  call void @llvm.clear_cache.p0(ptr %p, ptr %caller)
  ret i16 %4
}

; Function Attrs: nooutline
declare void @strings(ptr dead_on_return) #1

; Function Attrs: nounwind
declare void @llvm.clear_cache.p0(ptr, ptr) #2

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(none)
declare ptr @llvm.returnaddress.p0(i32 immarg) #3

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #4

attributes #0 = { denormal_fpenv(preservesign|ieee, float: dynamic) }
attributes #1 = { nooutline "uniform-work-group-size" }
attributes #2 = { nounwind }
attributes #3 = { nocallback nofree nosync nounwind willreturn memory(none) }
attributes #4 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }

!llvm.module.flags = !{!0}

!0 = !{i32 2, !"Debug Info Version", i32 3}
