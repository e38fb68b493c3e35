; ModuleID = '<stdin>'
source_filename = "debug-info"

@count = internal global i32 0, !dbg !0

define void @f() !dbg !2 {
  ret void, !dbg !13
}

!llvm.module.flags = !{!12}
!llvm.dbg.cu = !{!6}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "count", scope: !2, file: !3, line: 2, type: !11, isLocal: true, isDefinition: true)
!2 = distinct !DISubprogram(name: "f", scope: null, file: !3, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !6, retainedNodes: !10)
!3 = !DIFile(filename: "a.c", directory: "")
!4 = !DISubroutineType(types: !5)
!5 = !{null}
!6 = distinct !DICompileUnit(sourceLanguageName: DW_LNAME_HIP, file: !3, isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, retainedTypes: !7, dialect: DW_LLVM_LANG_DIALECT_simt)
!7 = !{!8, !9}
!8 = !DIBasicType(name: "int", scope: !6, file: !3, line: 7, size: 32, encoding: DW_ATE_signed)
!9 = !DIFixedPointType(name: "fixed", scope: !6, file: !3, line: 8, size: 8, encoding: DW_ATE_signed_fixed, kind: Binary, factor: -2)
!10 = !{!0, !11}
!11 = !DIDerivedType(tag: DW_TAG_typedef, name: "local", scope: !2, baseType: !8)
!12 = !{i32 2, !"Debug Info Version", i32 3}
!13 = !DILocation(line: 3, scope: !2)
