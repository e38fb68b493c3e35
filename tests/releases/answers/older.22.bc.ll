; ModuleID = '<stdin>'
source_filename = "older"

@count = internal global i32 0, !dbg !0

; Function Attrs: denormal_fpenv(preservesign|ieee, float: dynamic)
define i16 @f(ptr %p, i16 %h) #0 !dbg !2 {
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

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #2

; Function Attrs: nounwind
declare void @llvm.clear_cache.p0(ptr, ptr) #3

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(none)
declare ptr @llvm.returnaddress.p0(i32 immarg) #4

attributes #0 = { denormal_fpenv(preservesign|ieee, float: dynamic) }
attributes #1 = { nooutline "uniform-work-group-size" }
attributes #2 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { nounwind }
attributes #4 = { nocallback nofree nosync nounwind willreturn memory(none) }

!llvm.module.flags = !{!9}
!llvm.dbg.cu = !{!4}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "count", scope: !2, type: !8, isLocal: true, isDefinition: true)
!2 = distinct !DISubprogram(name: "f", scope: null, type: !3, spFlags: DISPFlagDefinition, unit: !4, retainedNodes: !7)
!3 = !DISubroutineType(types: null)
!4 = distinct !DICompileUnit(language: DW_LANG_C, file: !5, isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, globals: !6)
!5 = !DIFile(filename: "a.c", directory: "")
!6 = !{}
!7 = !{!0}
!8 = !DIBasicType(name: "int", size: 32)
!9 = !{i32 2, !"Debug Info Version", i32 3}
