; *** IR Dump Before IPSCCPPass on [module] ***
; ModuleID = 'sums.c'
source_filename = "sums.c"
target datalayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"
target triple = "wasm32-unknown-wasip1"

; Function Attrs: nounwind
define hidden i32 @sum(ptr noundef %a, i32 noundef %n) #0 !dbg !11 {
entry:
    #dbg_value(ptr %a, !19, !DIExpression(), !24)
    #dbg_value(i32 %n, !20, !DIExpression(), !24)
    #dbg_value(i32 0, !21, !DIExpression(), !24)
    #dbg_value(i32 %n, !22, !DIExpression(), !25)
  br label %for.cond, !dbg !26

for.cond:                                         ; preds = %if.end, %entry
  %total.0 = phi i32 [ 0, %entry ], [ %add, %if.end ], !dbg !24
  %i.0 = phi i32 [ %n, %entry ], [ %dec, %if.end ], !dbg !27
    #dbg_value(i32 %i.0, !22, !DIExpression(), !25)
    #dbg_value(i32 %total.0, !21, !DIExpression(), !24)
  %cmp = icmp ugt i32 %i.0, 0, !dbg !28
  br i1 %cmp, label %for.body, label %for.cond.cleanup, !dbg !30

for.cond.cleanup:                                 ; preds = %for.cond
  ret i32 %total.0, !dbg !31

for.body:                                         ; preds = %for.cond
  %sub = sub i32 %i.0, 1, !dbg !32
  %cmp1 = icmp uge i32 %sub, %n, !dbg !35
  br i1 %cmp1, label %if.then, label %if.end, !dbg !36

if.then:                                          ; preds = %for.body
  call void @out_of_bounds() #3, !dbg !37
  unreachable, !dbg !37

if.end:                                           ; preds = %for.body
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i32 %sub, !dbg !38
  %0 = load i32, ptr %arrayidx, align 4, !dbg !38, !tbaa !7
  %add = add nsw i32 %total.0, %0, !dbg !39
    #dbg_value(i32 %add, !21, !DIExpression(), !24)
  %dec = add i32 %i.0, -1, !dbg !40
    #dbg_value(i32 %dec, !22, !DIExpression(), !25)
  br label %for.cond, !dbg !41, !llvm.loop !42
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: noreturn
declare void @out_of_bounds() #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: nounwind
define hidden i32 @pick(ptr noundef %a, i32 noundef %n, i32 noundef %k) #0 !dbg !46 {
entry:
    #dbg_value(ptr %a, !50, !DIExpression(), !53)
    #dbg_value(i32 %n, !51, !DIExpression(), !53)
    #dbg_value(i32 %k, !52, !DIExpression(), !53)
  %cmp = icmp uge i32 %k, %n, !dbg !54
  br i1 %cmp, label %if.then, label %if.end, !dbg !56

if.then:                                          ; preds = %entry
  call void @out_of_bounds() #3, !dbg !57
  unreachable, !dbg !57

if.end:                                           ; preds = %entry
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i32 %k, !dbg !58
  %0 = load i32, ptr %arrayidx, align 4, !dbg !59, !tbaa !7
  ret i32 %0, !dbg !60
}

attributes #0 = { nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { noreturn "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext" }
attributes #3 = { noreturn }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5}
!llvm.ident = !{!6}
!llvm.errno.tbaa = !{!7}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "clang version 22.1.6 (https://codeberg.org/YoWASP/llvm-project a8982d303c49a9e9f0ec66fd2ab6de2180f58ccc)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "sums.c", directory: "/")
!2 = !{i32 7, !"Dwarf Version", i32 4}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 7, !"debug-info-assignment-tracking", i1 true}
!6 = !{!"clang version 22.1.6 (https://codeberg.org/YoWASP/llvm-project a8982d303c49a9e9f0ec66fd2ab6de2180f58ccc)"}
!7 = !{!8, !8, i64 0}
!8 = !{!"int", !9, i64 0}
!9 = !{!"omnipotent char", !10, i64 0}
!10 = !{!"Simple C/C++ TBAA"}
!11 = distinct !DISubprogram(name: "sum", scope: !1, file: !1, line: 3, type: !12, scopeLine: 3, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !18, keyInstructions: true)
!12 = !DISubroutineType(types: !13)
!13 = !{!14, !15, !17}
!14 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!15 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !16, size: 32)
!16 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !14)
!17 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!18 = !{!19, !20, !21, !22}
!19 = !DILocalVariable(name: "a", arg: 1, scope: !11, file: !1, line: 3, type: !15)
!20 = !DILocalVariable(name: "n", arg: 2, scope: !11, file: !1, line: 3, type: !17)
!21 = !DILocalVariable(name: "total", scope: !11, file: !1, line: 4, type: !14)
!22 = !DILocalVariable(name: "i", scope: !23, file: !1, line: 5, type: !17)
!23 = distinct !DILexicalBlock(scope: !11, file: !1, line: 5, column: 3)
!24 = !DILocation(line: 0, scope: !11)
!25 = !DILocation(line: 0, scope: !23)
!26 = !DILocation(line: 5, column: 8, scope: !23)
!27 = !DILocation(line: 5, scope: !23, atomGroup: 2, atomRank: 1)
!28 = !DILocation(line: 5, column: 26, scope: !29, atomGroup: 3, atomRank: 1)
!29 = distinct !DILexicalBlock(scope: !23, file: !1, line: 5, column: 3)
!30 = !DILocation(line: 5, column: 3, scope: !23, atomGroup: 4, atomRank: 1)
!31 = !DILocation(line: 9, column: 3, scope: !11, atomGroup: 10, atomRank: 1)
!32 = !DILocation(line: 6, column: 11, scope: !33)
!33 = distinct !DILexicalBlock(scope: !34, file: !1, line: 6, column: 9)
!34 = distinct !DILexicalBlock(scope: !29, file: !1, line: 5, column: 36)
!35 = !DILocation(line: 6, column: 15, scope: !33, atomGroup: 5, atomRank: 2)
!36 = !DILocation(line: 6, column: 15, scope: !33, atomGroup: 5, atomRank: 1)
!37 = !DILocation(line: 6, column: 21, scope: !33)
!38 = !DILocation(line: 7, column: 14, scope: !34)
!39 = !DILocation(line: 7, column: 11, scope: !34, atomGroup: 6, atomRank: 2)
!40 = !DILocation(line: 5, column: 32, scope: !29, atomGroup: 7, atomRank: 2)
!41 = !DILocation(line: 5, column: 3, scope: !29)
!42 = distinct !{!42, !43, !44, !45}
!43 = !DILocation(line: 5, column: 3, scope: !23)
!44 = !DILocation(line: 8, column: 3, scope: !23)
!45 = !{!"llvm.loop.mustprogress"}
!46 = distinct !DISubprogram(name: "pick", scope: !1, file: !1, line: 12, type: !47, scopeLine: 12, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !49, keyInstructions: true)
!47 = !DISubroutineType(types: !48)
!48 = !{!14, !15, !17, !17}
!49 = !{!50, !51, !52}
!50 = !DILocalVariable(name: "a", arg: 1, scope: !46, file: !1, line: 12, type: !15)
!51 = !DILocalVariable(name: "n", arg: 2, scope: !46, file: !1, line: 12, type: !17)
!52 = !DILocalVariable(name: "k", arg: 3, scope: !46, file: !1, line: 12, type: !17)
!53 = !DILocation(line: 0, scope: !46)
!54 = !DILocation(line: 13, column: 9, scope: !55, atomGroup: 1, atomRank: 2)
!55 = distinct !DILexicalBlock(scope: !46, file: !1, line: 13, column: 7)
!56 = !DILocation(line: 13, column: 9, scope: !55, atomGroup: 1, atomRank: 1)
!57 = !DILocation(line: 13, column: 15, scope: !55)
!58 = !DILocation(line: 14, column: 10, scope: !46)
!59 = !DILocation(line: 14, column: 10, scope: !46, atomGroup: 2, atomRank: 2)
!60 = !DILocation(line: 14, column: 3, scope: !46, atomGroup: 2, atomRank: 1)
; *** IR Dump After ConstantMergePass on [module] ***
; ModuleID = 'sums.c'
source_filename = "sums.c"
target datalayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"
target triple = "wasm32-unknown-wasip1"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: read)
define hidden i32 @sum(ptr noundef readonly captures(none) %a, i32 noundef %n) local_unnamed_addr #0 !dbg !11 {
entry:
    #dbg_value(ptr %a, !19, !DIExpression(), !24)
    #dbg_value(i32 %n, !20, !DIExpression(), !24)
    #dbg_value(i32 %n, !22, !DIExpression(), !25)
    #dbg_value(i32 0, !21, !DIExpression(), !24)
  %cmp.not9 = icmp eq i32 %n, 0, !dbg !26
  br i1 %cmp.not9, label %for.cond.cleanup, label %for.body.preheader, !dbg !28

for.body.preheader:                               ; preds = %entry
  %xtraiter = and i32 %n, 3, !dbg !29
  %0 = icmp ult i32 %n, 4, !dbg !29
  br i1 %0, label %for.body.epil.preheader, label %for.body.preheader.new, !dbg !29

for.body.preheader.new:                           ; preds = %for.body.preheader
  %unroll_iter = and i32 %n, -4, !dbg !29
  br label %for.body, !dbg !29

for.cond.cleanup.loopexit.unr-lcssa:              ; preds = %for.body
  %lcmp.mod.not = icmp eq i32 %xtraiter, 0, !dbg !29
  br i1 %lcmp.mod.not, label %for.cond.cleanup, label %for.body.epil.preheader, !dbg !29

for.body.epil.preheader:                          ; preds = %for.cond.cleanup.loopexit.unr-lcssa, %for.body.preheader
  %i.011.epil.init = phi i32 [ %n, %for.body.preheader ], [ %sub.3, %for.cond.cleanup.loopexit.unr-lcssa ]
  %total.010.epil.init = phi i32 [ 0, %for.body.preheader ], [ %add.3, %for.cond.cleanup.loopexit.unr-lcssa ]
  %lcmp.mod13 = icmp ne i32 %xtraiter, 0, !dbg !30
  tail call void @llvm.assume(i1 %lcmp.mod13), !dbg !30
  br label %for.body.epil, !dbg !30

for.body.epil:                                    ; preds = %for.body.epil, %for.body.epil.preheader
  %i.011.epil = phi i32 [ %sub.epil, %for.body.epil ], [ %i.011.epil.init, %for.body.epil.preheader ]
  %total.010.epil = phi i32 [ %add.epil, %for.body.epil ], [ %total.010.epil.init, %for.body.epil.preheader ]
  %epil.iter = phi i32 [ %epil.iter.next, %for.body.epil ], [ 0, %for.body.epil.preheader ]
    #dbg_value(i32 %i.011.epil, !22, !DIExpression(), !25)
    #dbg_value(i32 %total.010.epil, !21, !DIExpression(), !24)
  %sub.epil = add i32 %i.011.epil, -1, !dbg !31
  %arrayidx.epil = getelementptr inbounds nuw i32, ptr %a, i32 %sub.epil, !dbg !34
  %1 = load i32, ptr %arrayidx.epil, align 4, !dbg !34, !tbaa !7
  %add.epil = add nsw i32 %1, %total.010.epil, !dbg !35
    #dbg_value(i32 %sub.epil, !22, !DIExpression(), !25)
    #dbg_value(i32 %add.epil, !21, !DIExpression(), !24)
  %epil.iter.next = add i32 %epil.iter, 1, !dbg !36
  %epil.iter.cmp.not = icmp eq i32 %epil.iter.next, %xtraiter, !dbg !36
  br i1 %epil.iter.cmp.not, label %for.cond.cleanup, label %for.body.epil, !dbg !36, !llvm.loop !37

for.cond.cleanup:                                 ; preds = %for.cond.cleanup.loopexit.unr-lcssa, %for.body.epil, %entry
  %total.0.lcssa = phi i32 [ 0, %entry ], [ %add.3, %for.cond.cleanup.loopexit.unr-lcssa ], [ %add.epil, %for.body.epil ], !dbg !24
  ret i32 %total.0.lcssa, !dbg !39

for.body:                                         ; preds = %for.body, %for.body.preheader.new
  %i.011 = phi i32 [ %n, %for.body.preheader.new ], [ %sub.3, %for.body ]
  %total.010 = phi i32 [ 0, %for.body.preheader.new ], [ %add.3, %for.body ]
  %niter = phi i32 [ 0, %for.body.preheader.new ], [ %niter.next.3, %for.body ]
    #dbg_value(i32 %i.011, !22, !DIExpression(), !25)
    #dbg_value(i32 %total.010, !21, !DIExpression(), !24)
  %2 = getelementptr i32, ptr %a, i32 %i.011, !dbg !34
  %arrayidx = getelementptr i8, ptr %2, i32 -4, !dbg !34
  %3 = load i32, ptr %arrayidx, align 4, !dbg !34, !tbaa !7
  %add = add nsw i32 %3, %total.010, !dbg !40
    #dbg_value(i32 %i.011, !22, !DIExpression(DW_OP_constu, 1, DW_OP_minus, DW_OP_stack_value), !25)
    #dbg_value(i32 %add, !21, !DIExpression(), !24)
  %4 = getelementptr i32, ptr %a, i32 %i.011, !dbg !34
  %arrayidx.1 = getelementptr i8, ptr %4, i32 -8, !dbg !34
  %5 = load i32, ptr %arrayidx.1, align 4, !dbg !34, !tbaa !7
  %add.1 = add nsw i32 %5, %add, !dbg !41
    #dbg_value(i32 %i.011, !22, !DIExpression(DW_OP_constu, 2, DW_OP_minus, DW_OP_stack_value), !25)
    #dbg_value(i32 %add.1, !21, !DIExpression(), !24)
  %6 = getelementptr i32, ptr %a, i32 %i.011, !dbg !34
  %arrayidx.2 = getelementptr i8, ptr %6, i32 -12, !dbg !34
  %7 = load i32, ptr %arrayidx.2, align 4, !dbg !34, !tbaa !7
  %add.2 = add nsw i32 %7, %add.1, !dbg !42
    #dbg_value(i32 %i.011, !22, !DIExpression(DW_OP_constu, 3, DW_OP_minus, DW_OP_stack_value), !25)
    #dbg_value(i32 %add.2, !21, !DIExpression(), !24)
  %sub.3 = add i32 %i.011, -4, !dbg !31
  %arrayidx.3 = getelementptr inbounds nuw i32, ptr %a, i32 %sub.3, !dbg !34
  %8 = load i32, ptr %arrayidx.3, align 4, !dbg !34, !tbaa !7
  %add.3 = add nsw i32 %8, %add.2, !dbg !43
    #dbg_value(i32 %sub.3, !22, !DIExpression(), !25)
    #dbg_value(i32 %add.3, !21, !DIExpression(), !24)
  %niter.next.3 = add i32 %niter, 4, !dbg !44
  %niter.ncmp.3 = icmp eq i32 %niter.next.3, %unroll_iter, !dbg !44
  br i1 %niter.ncmp.3, label %for.cond.cleanup.loopexit.unr-lcssa, label %for.body, !dbg !44, !llvm.loop !45
}

; Function Attrs: noreturn
declare void @out_of_bounds() local_unnamed_addr #1

; Function Attrs: nounwind
define hidden i32 @pick(ptr noundef readonly captures(none) %a, i32 noundef %n, i32 noundef %k) local_unnamed_addr #2 !dbg !48 {
entry:
    #dbg_value(ptr %a, !52, !DIExpression(), !55)
    #dbg_value(i32 %n, !53, !DIExpression(), !55)
    #dbg_value(i32 %k, !54, !DIExpression(), !55)
  %cmp.not = icmp ult i32 %k, %n, !dbg !56
  br i1 %cmp.not, label %if.end, label %if.then, !dbg !58

if.then:                                          ; preds = %entry
  tail call void @out_of_bounds() #4, !dbg !59
  unreachable, !dbg !59

if.end:                                           ; preds = %entry
  %arrayidx = getelementptr inbounds nuw i32, ptr %a, i32 %k, !dbg !60
  %0 = load i32, ptr %arrayidx, align 4, !dbg !61, !tbaa !7
  ret i32 %0, !dbg !62
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #3

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: read) "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext" }
attributes #1 = { noreturn "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext" }
attributes #2 = { nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext" }
attributes #3 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }
attributes #4 = { noreturn nounwind }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5}
!llvm.ident = !{!6}
!llvm.errno.tbaa = !{!7}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "clang version 22.1.6 (https://codeberg.org/YoWASP/llvm-project a8982d303c49a9e9f0ec66fd2ab6de2180f58ccc)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "sums.c", directory: "/")
!2 = !{i32 7, !"Dwarf Version", i32 4}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 7, !"debug-info-assignment-tracking", i1 true}
!6 = !{!"clang version 22.1.6 (https://codeberg.org/YoWASP/llvm-project a8982d303c49a9e9f0ec66fd2ab6de2180f58ccc)"}
!7 = !{!8, !8, i64 0}
!8 = !{!"int", !9, i64 0}
!9 = !{!"omnipotent char", !10, i64 0}
!10 = !{!"Simple C/C++ TBAA"}
!11 = distinct !DISubprogram(name: "sum", scope: !1, file: !1, line: 3, type: !12, scopeLine: 3, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !18, keyInstructions: true)
!12 = !DISubroutineType(types: !13)
!13 = !{!14, !15, !17}
!14 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!15 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !16, size: 32)
!16 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !14)
!17 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!18 = !{!19, !20, !21, !22}
!19 = !DILocalVariable(name: "a", arg: 1, scope: !11, file: !1, line: 3, type: !15)
!20 = !DILocalVariable(name: "n", arg: 2, scope: !11, file: !1, line: 3, type: !17)
!21 = !DILocalVariable(name: "total", scope: !11, file: !1, line: 4, type: !14)
!22 = !DILocalVariable(name: "i", scope: !23, file: !1, line: 5, type: !17)
!23 = distinct !DILexicalBlock(scope: !11, file: !1, line: 5, column: 3)
!24 = !DILocation(line: 0, scope: !11)
!25 = !DILocation(line: 0, scope: !23)
!26 = !DILocation(line: 5, column: 26, scope: !27, atomGroup: 11, atomRank: 1)
!27 = distinct !DILexicalBlock(scope: !23, file: !1, line: 5, column: 3)
!28 = !DILocation(line: 5, column: 3, scope: !23, atomGroup: 12, atomRank: 1)
!29 = !DILocation(line: 5, column: 3, scope: !23)
!30 = !DILocation(line: 5, column: 3, scope: !23, atomGroup: 4, atomRank: 1)
!31 = !DILocation(line: 6, column: 11, scope: !32)
!32 = distinct !DILexicalBlock(scope: !33, file: !1, line: 6, column: 9)
!33 = distinct !DILexicalBlock(scope: !27, file: !1, line: 5, column: 36)
!34 = !DILocation(line: 7, column: 14, scope: !33)
!35 = !DILocation(line: 7, column: 11, scope: !33, atomGroup: 13, atomRank: 2)
!36 = !DILocation(line: 5, column: 3, scope: !23, atomGroup: 15, atomRank: 1)
!37 = distinct !{!37, !38}
!38 = !{!"llvm.loop.unroll.disable"}
!39 = !DILocation(line: 9, column: 3, scope: !11, atomGroup: 10, atomRank: 1)
!40 = !DILocation(line: 7, column: 11, scope: !33, atomGroup: 6, atomRank: 2)
!41 = !DILocation(line: 7, column: 11, scope: !33, atomGroup: 16, atomRank: 2)
!42 = !DILocation(line: 7, column: 11, scope: !33, atomGroup: 19, atomRank: 2)
!43 = !DILocation(line: 7, column: 11, scope: !33, atomGroup: 22, atomRank: 2)
!44 = !DILocation(line: 5, column: 3, scope: !23, atomGroup: 24, atomRank: 1)
!45 = distinct !{!45, !29, !46, !47}
!46 = !DILocation(line: 8, column: 3, scope: !23)
!47 = !{!"llvm.loop.mustprogress"}
!48 = distinct !DISubprogram(name: "pick", scope: !1, file: !1, line: 12, type: !49, scopeLine: 12, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !51, keyInstructions: true)
!49 = !DISubroutineType(types: !50)
!50 = !{!14, !15, !17, !17}
!51 = !{!52, !53, !54}
!52 = !DILocalVariable(name: "a", arg: 1, scope: !48, file: !1, line: 12, type: !15)
!53 = !DILocalVariable(name: "n", arg: 2, scope: !48, file: !1, line: 12, type: !17)
!54 = !DILocalVariable(name: "k", arg: 3, scope: !48, file: !1, line: 12, type: !17)
!55 = !DILocation(line: 0, scope: !48)
!56 = !DILocation(line: 13, column: 9, scope: !57, atomGroup: 1, atomRank: 2)
!57 = distinct !DILexicalBlock(scope: !48, file: !1, line: 13, column: 7)
!58 = !DILocation(line: 13, column: 9, scope: !57, atomGroup: 1, atomRank: 1)
!59 = !DILocation(line: 13, column: 15, scope: !57)
!60 = !DILocation(line: 14, column: 10, scope: !48)
!61 = !DILocation(line: 14, column: 10, scope: !48, atomGroup: 2, atomRank: 2)
!62 = !DILocation(line: 14, column: 3, scope: !48, atomGroup: 2, atomRank: 1)

;; at ipsccp start: IPSCCP runs early in clang's pipeline. This text also
;;   holds the module as the last pass leaves it.
;; at ipsccp change @pick:%cmp: `%cmp` is the check in `pick`. Nothing is
;;   known of `k` or `n`, so no pass can remove it.
;; at ipsccp change @sum:%cmp1: `%cmp1` is the check in the loop. It can
;;   never fail, but a state is one value's range, and cannot say that `i`
;;   is at most `n`.
;; at ipsccp end: IPSCCP leaves both checks, but only that of `pick`
;;   survives. Look at the last dump before you change your code.
