; LLVM 22 reads this too. LLVM 23 upgrades it, and upgrades more if it comes as LLVM 22's bitcode.
source_filename = "older"

@count = internal global i32 0, !dbg !4

define i16 @f(ptr %p, i16 %h) "denormal-fp-math"="preserve-sign,ieee" "denormal-fp-math-f32"="dynamic" !dbg !3 {
  %slot = alloca i8
  call void @llvm.lifetime.start.p0(i64 1, ptr %slot)
  %one = call float @llvm.convert.from.fp16.f32(i16 15360)
  store float %one, ptr %p
  %wide = call float @llvm.convert.from.fp16.f32(i16 %h)
  %narrow = call i16 @llvm.convert.to.fp16.f32(float %wide)
  %caller = call ptr @llvm.returnaddress(i32 0)
  call void @llvm.clear_cache(ptr %p, ptr %caller)
  ret i16 %narrow
}

declare void @strings(ptr dead_on_return) "nooutline" "uniform-work-group-size"="true"
declare void @llvm.lifetime.start.p0(i64, ptr)

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: FullDebug, globals: !{!4})
!2 = !DIFile(filename: "a.c", directory: "")
!3 = distinct !DISubprogram(name: "f", type: !DISubroutineType(types: null), spFlags: DISPFlagDefinition, unit: !1)
!4 = !DIGlobalVariableExpression(var: !5, expr: !DIExpression())
!5 = distinct !DIGlobalVariable(name: "count", scope: !3, type: !DIBasicType(name: "int", size: 32), isLocal: true)
