; Calls of `llvm.dbg.*` in each of their forms.
define i32 @f(i32 %x) !dbg !3 {
  call void @llvm.dbg.value(metadata i32 %x, metadata !4, metadata !DIExpression()), !dbg !5
  call void @llvm.dbg.label(metadata !6), !dbg !5
  call void @llvm.dbg.value(metadata i32 %later, metadata !4, metadata !DIExpression()), !dbg !5
  %slot = alloca i32, !DIAssignID !7
  call void @llvm.dbg.declare(metadata ptr %slot, metadata !4, metadata !DIExpression()), !dbg !5
  call void @llvm.dbg.addr(metadata ptr %slot, metadata !4, metadata !DIExpression(DW_OP_plus_uconst, 0, DW_OP_LLVM_fragment, 0, 8)), !dbg !5
  call void @llvm.dbg.assign(metadata i32 0, metadata !4, metadata !DIExpression(), metadata !7, metadata ptr %slot, metadata !DIExpression()), !dbg !5
  %later = call i32 @llvm.ctlz.i32(i32 %x), !dbg !5
  ret i32 %later
}

declare void @llvm.dbg.value(metadata, metadata, metadata)
declare void @llvm.dbg.declare(metadata, metadata, metadata)
declare void @llvm.dbg.addr(metadata, metadata, metadata)
declare void @llvm.dbg.assign(metadata, metadata, metadata, metadata, metadata, metadata)
declare void @llvm.dbg.label(metadata)
declare i32 @llvm.ctlz.i32(i32)

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2)
!2 = !DIFile(filename: "f.c", directory: "")
!3 = distinct !DISubprogram(name: "f", unit: !1)
!4 = !DILocalVariable(name: "x", scope: !3, arg: 1)
!5 = !DILocation(line: 1, scope: !3)
!6 = !DILabel(scope: !3, name: "top", file: !2, line: 1)
!7 = distinct !DIAssignID()
