; The new fields, and a subprogram that retains a static variable and a type.
source_filename = "debug-info"

@count = internal global i32 0, !dbg !6

define void @f() !dbg !4 {
  ret void, !dbg !12
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(sourceLanguageName: DW_LNAME_HIP, file: !2, emissionKind: FullDebug,
                             dialect: DW_LLVM_LANG_DIALECT_simt, retainedTypes: !{!3, !11})
!2 = !DIFile(filename: "a.c", directory: "")
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed, file: !2, line: 7, scope: !1)
!4 = distinct !DISubprogram(name: "f", file: !2, line: 1, type: !5, spFlags: DISPFlagDefinition, unit: !1,
                            retainedNodes: !{!6, !8})
!5 = !DISubroutineType(types: !{null})
!6 = !DIGlobalVariableExpression(var: !7, expr: !DIExpression())
!7 = distinct !DIGlobalVariable(name: "count", scope: !4, file: !2, line: 2, type: !8, isLocal: true)
!8 = !DIDerivedType(tag: DW_TAG_typedef, name: "local", scope: !4, baseType: !3)
!11 = !DIFixedPointType(name: "fixed", size: 8, file: !2, line: 8, scope: !1, encoding: DW_ATE_signed_fixed,
                        kind: Binary, factor: -2)
!12 = !DILocation(line: 3, scope: !4)
