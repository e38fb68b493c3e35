; Without its version flag all debug info goes, even from the properties of loops.
@g = global i8 0, !dbg !{}, !kept !{}

define void @f(i1 %c) !dbg !1 {
entry:
    #dbg_value(i1 %c, !DILocalVariable(scope: !1), !DIExpression(), !2)
  br label %only_locations, !dbg !2
only_locations:
  br i1 %c, label %only_locations, label %mixed, !llvm.loop !3
mixed:
  br i1 %c, label %mixed, label %untouched, !llvm.loop !4
untouched:
  br label %untouched, !llvm.loop !5
}

!llvm.dbg.cu = !{!0}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !DIFile(filename: "f.c", directory: ""))
!1 = distinct !DISubprogram(name: "f", unit: !0)
!2 = !DILocation(line: 1, scope: !1)
!3 = distinct !{!3, !2, !{!2}}
!4 = distinct !{!4, !2, !6, !{!"followup", !2}}
!5 = distinct !{!5, !6}
!6 = !{!"llvm.loop.mustprogress"}
