; A clone gets its own copies of the function's types, but not of its static variable.
@count.calls = internal global i32 0, !dbg !8

define i32 @count(i32 %by, ptr %cell) !dbg !4 {
    #dbg_value(ptr %cell, !13, !DIExpression(), !15)
  %old = load i32, ptr @count.calls, !dbg !15
  %new = add i32 %old, %by, !dbg !15
  store i32 %new, ptr @count.calls, !dbg !15
  ret i32 %new, !dbg !15
}

define i32 @main(ptr %cell) {
  %total = call i32 @count(i32 2, ptr %cell)
  ret i32 %total
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "count.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!4 = distinct !DISubprogram(name: "count", file: !1, type: !5, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !7)
!5 = !DISubroutineType(types: !6)
!6 = !{!3, !3}
!7 = !{!8, !10, !13}
!8 = !DIGlobalVariableExpression(var: !9, expr: !DIExpression())
!9 = distinct !DIGlobalVariable(name: "calls", scope: !4, file: !1, type: !3, isLocal: true, isDefinition: true)
!10 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "cell", scope: !4, size: 32, elements: !11)
!11 = !{!12}
!12 = !DIDerivedType(tag: DW_TAG_member, name: "value", scope: !10, baseType: !3, size: 32)
!13 = !DILocalVariable(name: "cell", arg: 2, scope: !4, file: !1, type: !14)
!14 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !10, size: 64)
!15 = !DILocation(line: 2, scope: !4)
