; Debug info follows what is folded and removed.

@limit = internal global i32 -5, !dbg !5
@buffer = global [4 x i32] zeroinitializer

define internal i32 @never_called(i32 %x) !dbg !8 {
  %twice = add i32 %x, %x, !dbg !15
    #dbg_value(i32 %twice, !9, !DIExpression(), !15)
  ret i32 %twice, !dbg !15
}

define i64 @main(i32 %n) !dbg !10 {
entry:
    #dbg_value(i32 %n, !11, !DIExpression(), !13)
    #dbg_value(ptr @limit, !12, !DIExpression(), !13)
    #dbg_value(ptr getelementptr (i8, ptr @buffer, i64 4), !12, !DIExpression(), !13)
  %limit = load i32, ptr @limit, !dbg !13
    #dbg_value(!DIArgList(i32 %limit, i32 %n), !12, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus), !13)
  %low = and i32 %n, 7, !dbg !14
    #dbg_value(i32 %low, !12, !DIExpression(), !14)
  %wide = sext i32 %low to i64, !dbg !14
  %negative = icmp slt i32 %limit, 0, !dbg !13
    #dbg_value(i1 %negative, !12, !DIExpression(), !14)
  br i1 %negative, label %out, label %other, !dbg !13
other:
  %r = call i32 @never_called(i32 %n), !dbg !14
  br label %out
out:
  ret i64 %wide, !dbg !14
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!mentions = !{!16}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug, globals: !{!5})
!1 = !DIFile(filename: "limit.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!4 = !DISubroutineType(types: !{!3, !3})
!5 = !DIGlobalVariableExpression(var: !6, expr: !DIExpression())
!6 = distinct !DIGlobalVariable(name: "limit", scope: !0, file: !1, line: 1, type: !3, isLocal: true, isDefinition: true)
!8 = distinct !DISubprogram(name: "never_called", file: !1, line: 2, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!9 = !DILocalVariable(name: "twice", scope: !8, file: !1, line: 3, type: !3)
!10 = distinct !DISubprogram(name: "main", file: !1, line: 5, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!11 = !DILocalVariable(name: "count", arg: 1, scope: !10, file: !1, line: 5, type: !3)
!12 = !DILocalVariable(name: "bits", scope: !10, file: !1, line: 7, type: !3)
!13 = !DILocation(line: 6, scope: !10)
!14 = !DILocation(line: 7, scope: !10)
!15 = !DILocation(line: 3, scope: !8)
!16 = !{ptr @limit, ptr getelementptr (i8, ptr @buffer, i64 8), i32 1}
