; ModuleID = '<stdin>'
source_filename = "<stdin>"

@count.calls = internal global i32 0, !dbg !0

define i32 @count(i32 %by, ptr %cell) !dbg !2 {
    #dbg_value(ptr %cell, !12, !DIExpression(), !15)
  %old = load i32, ptr @count.calls, align 4, !dbg !15
  %new = add i32 %old, %by, !dbg !15
  store i32 %new, ptr @count.calls, align 4, !dbg !15
  ret i32 %new, !dbg !15
}

define i32 @main(ptr %cell) {
  %total = call i32 @count.specialized.1(i32 2, ptr %cell)
  ret i32 %total
}

define internal i32 @count.specialized.1(i32 %by, ptr %cell) !dbg !16 {
    #dbg_value(ptr %cell, !19, !DIExpression(), !21)
  %old = load i32, ptr @count.calls, align 4, !dbg !21
  %new = add i32 %old, 2, !dbg !21
  store i32 %new, ptr @count.calls, align 4, !dbg !21
  ret i32 %new, !dbg !21
}

!llvm.dbg.cu = !{!7}
!llvm.module.flags = !{!14}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "calls", scope: !2, file: !3, type: !6, isLocal: true, isDefinition: true)
!2 = distinct !DISubprogram(name: "count", scope: null, file: !3, type: !4, spFlags: DISPFlagDefinition, unit: !7, retainedNodes: !8)
!3 = !DIFile(filename: "count.c", directory: "/")
!4 = !DISubroutineType(types: !5)
!5 = !{!6, !6}
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3, isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug)
!8 = !{!0, !9, !12}
!9 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "cell", scope: !2, size: 32, elements: !10)
!10 = !{!11}
!11 = !DIDerivedType(tag: DW_TAG_member, name: "value", scope: !9, baseType: !6, size: 32)
!12 = !DILocalVariable(name: "cell", arg: 2, scope: !2, file: !3, type: !13)
!13 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !9, size: 64)
!14 = !{i32 2, !"Debug Info Version", i32 3}
!15 = !DILocation(line: 2, scope: !2)
!16 = distinct !DISubprogram(name: "count", scope: null, file: !3, type: !4, spFlags: DISPFlagDefinition, unit: !7, retainedNodes: !17)
!17 = !{!18, !19}
!18 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "cell", scope: !16, size: 32, elements: !10)
!19 = !DILocalVariable(name: "cell", arg: 2, scope: !16, file: !3, type: !20)
!20 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !18, size: 64)
!21 = !DILocation(line: 2, scope: !16)
