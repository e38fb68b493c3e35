; A node that two functions share, a distinct node below a uniqued one, a cycle, and function-local metadata.
define i32 @first(ptr %p, i32 %x) !dbg !3 {
    #dbg_value(i32 %x, !6, !DIExpression(), !8)
  %a = load i32, ptr %p, !mine !10, !ours !13
    #dbg_value(!DIArgList(i32 %a, i32 5), !6, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !8)
  ret i32 %a, !dbg !8
}

define i32 @second(ptr %p) {
  %b = load i32, ptr %p, !ours !13, !mine !15
  ret i32 %b
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "two.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "first", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !5)
!5 = !{!7}
!6 = !DILocalVariable(name: "x", scope: !3, file: !1, line: 1, type: !7)
!7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!8 = !DILocation(line: 2, scope: !3)
!10 = !{!11, !12}
!11 = distinct !{!"delayed", !11}
!12 = !{!"prompt"}
!13 = !{!14}
!14 = !{!"shared", i64 99}
!15 = !{!"only in second"}
