; *** IR Dump Before IPSCCPPass on [module] ***
; ModuleID = 'ring.c'
source_filename = "ring.c"
target datalayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"
target triple = "wasm32-unknown-wasip1"

@size = internal global i32 16, align 4, !dbg !0
@slots = internal global i32 16, align 4, !dbg !11
@table = hidden global [16 x i32] zeroinitializer, align 16, !dbg !5

; Function Attrs: nounwind
define hidden void @resize(i32 noundef %to) #0 !dbg !23 {
entry:
    #dbg_value(i32 %to, !27, !DIExpression(), !28)
  store i32 %to, ptr @size, align 4, !dbg !29, !tbaa !19
  ret void, !dbg !30
}

; Function Attrs: nounwind
define hidden i32 @fixed(i32 noundef %hash) #0 !dbg !31 {
entry:
    #dbg_value(i32 %hash, !35, !DIExpression(), !37)
  %0 = load i32, ptr @slots, align 4, !dbg !38, !tbaa !19
  %rem = urem i32 %hash, %0, !dbg !39
    #dbg_value(i32 %rem, !36, !DIExpression(), !37)
  %cmp = icmp uge i32 %rem, 16, !dbg !40
  br i1 %cmp, label %if.then, label %if.end, !dbg !42

if.then:                                          ; preds = %entry
  call void @out_of_bounds() #3, !dbg !43
  unreachable, !dbg !43

if.end:                                           ; preds = %entry
  %arrayidx = getelementptr inbounds nuw [16 x i32], ptr @table, i32 0, i32 %rem, !dbg !44
  %1 = load i32, ptr %arrayidx, align 4, !dbg !45, !tbaa !19
  ret i32 %1, !dbg !46
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: noreturn
declare void @out_of_bounds() #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: nounwind
define hidden i32 @growing(i32 noundef %hash) #0 !dbg !47 {
entry:
    #dbg_value(i32 %hash, !49, !DIExpression(), !51)
  %0 = load i32, ptr @size, align 4, !dbg !52, !tbaa !19
  %rem = urem i32 %hash, %0, !dbg !53
    #dbg_value(i32 %rem, !50, !DIExpression(), !51)
  %cmp = icmp uge i32 %rem, 16, !dbg !54
  br i1 %cmp, label %if.then, label %if.end, !dbg !56

if.then:                                          ; preds = %entry
  call void @out_of_bounds() #3, !dbg !57
  unreachable, !dbg !57

if.end:                                           ; preds = %entry
  %arrayidx = getelementptr inbounds nuw [16 x i32], ptr @table, i32 0, i32 %rem, !dbg !58
  %1 = load i32, ptr %arrayidx, align 4, !dbg !59, !tbaa !19
  ret i32 %1, !dbg !60
}

attributes #0 = { nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { noreturn "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext" }
attributes #3 = { noreturn }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!14, !15, !16, !17}
!llvm.ident = !{!18}
!llvm.errno.tbaa = !{!19}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "size", scope: !2, file: !3, line: 5, type: !13, isLocal: true, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3, producer: "clang version 22.1.6 (https://codeberg.org/YoWASP/llvm-project a8982d303c49a9e9f0ec66fd2ab6de2180f58ccc)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, globals: !4, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "ring.c", directory: "/")
!4 = !{!5, !0, !11}
!5 = !DIGlobalVariableExpression(var: !6, expr: !DIExpression())
!6 = distinct !DIGlobalVariable(name: "table", scope: !2, file: !3, line: 3, type: !7, isLocal: false, isDefinition: true)
!7 = !DICompositeType(tag: DW_TAG_array_type, baseType: !8, size: 512, elements: !9)
!8 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!9 = !{!10}
!10 = !DISubrange(count: 16)
!11 = !DIGlobalVariableExpression(var: !12, expr: !DIExpression())
!12 = distinct !DIGlobalVariable(name: "slots", scope: !2, file: !3, line: 4, type: !13, isLocal: true, isDefinition: true)
!13 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!14 = !{i32 7, !"Dwarf Version", i32 4}
!15 = !{i32 2, !"Debug Info Version", i32 3}
!16 = !{i32 1, !"wchar_size", i32 4}
!17 = !{i32 7, !"debug-info-assignment-tracking", i1 true}
!18 = !{!"clang version 22.1.6 (https://codeberg.org/YoWASP/llvm-project a8982d303c49a9e9f0ec66fd2ab6de2180f58ccc)"}
!19 = !{!20, !20, i64 0}
!20 = !{!"int", !21, i64 0}
!21 = !{!"omnipotent char", !22, i64 0}
!22 = !{!"Simple C/C++ TBAA"}
!23 = distinct !DISubprogram(name: "resize", scope: !3, file: !3, line: 7, type: !24, scopeLine: 7, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !26, keyInstructions: true)
!24 = !DISubroutineType(types: !25)
!25 = !{null, !13}
!26 = !{!27}
!27 = !DILocalVariable(name: "to", arg: 1, scope: !23, file: !3, line: 7, type: !13)
!28 = !DILocation(line: 0, scope: !23)
!29 = !DILocation(line: 7, column: 33, scope: !23, atomGroup: 1, atomRank: 1)
!30 = !DILocation(line: 7, column: 39, scope: !23, atomGroup: 2, atomRank: 1)
!31 = distinct !DISubprogram(name: "fixed", scope: !3, file: !3, line: 9, type: !32, scopeLine: 9, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !34, keyInstructions: true)
!32 = !DISubroutineType(types: !33)
!33 = !{!8, !13}
!34 = !{!35, !36}
!35 = !DILocalVariable(name: "hash", arg: 1, scope: !31, file: !3, line: 9, type: !13)
!36 = !DILocalVariable(name: "i", scope: !31, file: !3, line: 10, type: !13)
!37 = !DILocation(line: 0, scope: !31)
!38 = !DILocation(line: 10, column: 23, scope: !31)
!39 = !DILocation(line: 10, column: 21, scope: !31, atomGroup: 1, atomRank: 2)
!40 = !DILocation(line: 11, column: 9, scope: !41, atomGroup: 2, atomRank: 2)
!41 = distinct !DILexicalBlock(scope: !31, file: !3, line: 11, column: 7)
!42 = !DILocation(line: 11, column: 9, scope: !41, atomGroup: 2, atomRank: 1)
!43 = !DILocation(line: 11, column: 16, scope: !41)
!44 = !DILocation(line: 12, column: 10, scope: !31)
!45 = !DILocation(line: 12, column: 10, scope: !31, atomGroup: 4, atomRank: 2)
!46 = !DILocation(line: 12, column: 3, scope: !31, atomGroup: 4, atomRank: 1)
!47 = distinct !DISubprogram(name: "growing", scope: !3, file: !3, line: 15, type: !32, scopeLine: 15, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !48, keyInstructions: true)
!48 = !{!49, !50}
!49 = !DILocalVariable(name: "hash", arg: 1, scope: !47, file: !3, line: 15, type: !13)
!50 = !DILocalVariable(name: "i", scope: !47, file: !3, line: 16, type: !13)
!51 = !DILocation(line: 0, scope: !47)
!52 = !DILocation(line: 16, column: 23, scope: !47)
!53 = !DILocation(line: 16, column: 21, scope: !47, atomGroup: 1, atomRank: 2)
!54 = !DILocation(line: 17, column: 9, scope: !55, atomGroup: 2, atomRank: 2)
!55 = distinct !DILexicalBlock(scope: !47, file: !3, line: 17, column: 7)
!56 = !DILocation(line: 17, column: 9, scope: !55, atomGroup: 2, atomRank: 1)
!57 = !DILocation(line: 17, column: 16, scope: !55)
!58 = !DILocation(line: 18, column: 10, scope: !47)
!59 = !DILocation(line: 18, column: 10, scope: !47, atomGroup: 4, atomRank: 2)
!60 = !DILocation(line: 18, column: 3, scope: !47, atomGroup: 4, atomRank: 1)
; *** IR Dump After ConstantMergePass on [module] ***
; ModuleID = 'ring.c'
source_filename = "ring.c"
target datalayout = "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"
target triple = "wasm32-unknown-wasip1"

@size = internal unnamed_addr global i32 16, align 4, !dbg !0
@table = hidden local_unnamed_addr global [16 x i32] zeroinitializer, align 16, !dbg !5

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(write, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none)
define hidden void @resize(i32 noundef %to) local_unnamed_addr #0 !dbg !23 {
entry:
    #dbg_value(i32 %to, !27, !DIExpression(), !28)
  store i32 %to, ptr @size, align 4, !dbg !29, !tbaa !19
  ret void, !dbg !30
}

; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(read, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none)
define hidden i32 @fixed(i32 noundef %hash) local_unnamed_addr #1 !dbg !31 {
entry:
    #dbg_value(i32 %hash, !35, !DIExpression(), !37)
    #dbg_value(i32 poison, !36, !DIExpression(), !37)
  %rem = and i32 %hash, 15, !dbg !38
    #dbg_value(i32 %rem, !36, !DIExpression(), !37)
  %arrayidx = getelementptr inbounds nuw i32, ptr @table, i32 %rem, !dbg !39
  %0 = load i32, ptr %arrayidx, align 4, !dbg !40, !tbaa !19
  ret i32 %0, !dbg !41
}

; Function Attrs: noreturn
declare void @out_of_bounds() local_unnamed_addr #2

; Function Attrs: nounwind
define hidden i32 @growing(i32 noundef %hash) local_unnamed_addr #3 !dbg !42 {
entry:
    #dbg_value(i32 %hash, !44, !DIExpression(), !46)
  %0 = load i32, ptr @size, align 4, !dbg !47, !tbaa !19
  %rem = urem i32 %hash, %0, !dbg !48
    #dbg_value(i32 %rem, !45, !DIExpression(), !46)
  %cmp = icmp ugt i32 %rem, 15, !dbg !49
  br i1 %cmp, label %if.then, label %if.end, !dbg !51

if.then:                                          ; preds = %entry
  tail call void @out_of_bounds() #4, !dbg !52
  unreachable, !dbg !52

if.end:                                           ; preds = %entry
  %arrayidx = getelementptr inbounds nuw i32, ptr @table, i32 %rem, !dbg !53
  %1 = load i32, ptr %arrayidx, align 4, !dbg !54, !tbaa !19
  ret i32 %1, !dbg !55
}

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(write, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none) "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext" }
attributes #1 = { mustprogress nofree norecurse nosync nounwind willreturn memory(read, argmem: none, inaccessiblemem: none, target_mem0: none, target_mem1: none) "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext" }
attributes #2 = { noreturn "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext" }
attributes #3 = { nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+bulk-memory,+bulk-memory-opt,+call-indirect-overlong,+multivalue,+mutable-globals,+nontrapping-fptoint,+reference-types,+sign-ext" }
attributes #4 = { noreturn nounwind }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!14, !15, !16, !17}
!llvm.ident = !{!18}
!llvm.errno.tbaa = !{!19}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "size", scope: !2, file: !3, line: 5, type: !13, isLocal: true, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3, producer: "clang version 22.1.6 (https://codeberg.org/YoWASP/llvm-project a8982d303c49a9e9f0ec66fd2ab6de2180f58ccc)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, globals: !4, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "ring.c", directory: "/")
!4 = !{!5, !0, !11}
!5 = !DIGlobalVariableExpression(var: !6, expr: !DIExpression())
!6 = distinct !DIGlobalVariable(name: "table", scope: !2, file: !3, line: 3, type: !7, isLocal: false, isDefinition: true)
!7 = !DICompositeType(tag: DW_TAG_array_type, baseType: !8, size: 512, elements: !9)
!8 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!9 = !{!10}
!10 = !DISubrange(count: 16)
!11 = !DIGlobalVariableExpression(var: !12, expr: !DIExpression(DW_OP_constu, 16, DW_OP_stack_value))
!12 = distinct !DIGlobalVariable(name: "slots", scope: !2, file: !3, line: 4, type: !13, isLocal: true, isDefinition: true)
!13 = !DIBasicType(name: "unsigned int", size: 32, encoding: DW_ATE_unsigned)
!14 = !{i32 7, !"Dwarf Version", i32 4}
!15 = !{i32 2, !"Debug Info Version", i32 3}
!16 = !{i32 1, !"wchar_size", i32 4}
!17 = !{i32 7, !"debug-info-assignment-tracking", i1 true}
!18 = !{!"clang version 22.1.6 (https://codeberg.org/YoWASP/llvm-project a8982d303c49a9e9f0ec66fd2ab6de2180f58ccc)"}
!19 = !{!20, !20, i64 0}
!20 = !{!"int", !21, i64 0}
!21 = !{!"omnipotent char", !22, i64 0}
!22 = !{!"Simple C/C++ TBAA"}
!23 = distinct !DISubprogram(name: "resize", scope: !3, file: !3, line: 7, type: !24, scopeLine: 7, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !26, keyInstructions: true)
!24 = !DISubroutineType(types: !25)
!25 = !{null, !13}
!26 = !{!27}
!27 = !DILocalVariable(name: "to", arg: 1, scope: !23, file: !3, line: 7, type: !13)
!28 = !DILocation(line: 0, scope: !23)
!29 = !DILocation(line: 7, column: 33, scope: !23, atomGroup: 1, atomRank: 1)
!30 = !DILocation(line: 7, column: 39, scope: !23, atomGroup: 2, atomRank: 1)
!31 = distinct !DISubprogram(name: "fixed", scope: !3, file: !3, line: 9, type: !32, scopeLine: 9, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !34, keyInstructions: true)
!32 = !DISubroutineType(types: !33)
!33 = !{!8, !13}
!34 = !{!35, !36}
!35 = !DILocalVariable(name: "hash", arg: 1, scope: !31, file: !3, line: 9, type: !13)
!36 = !DILocalVariable(name: "i", scope: !31, file: !3, line: 10, type: !13)
!37 = !DILocation(line: 0, scope: !31)
!38 = !DILocation(line: 10, column: 21, scope: !31, atomGroup: 1, atomRank: 2)
!39 = !DILocation(line: 12, column: 10, scope: !31)
!40 = !DILocation(line: 12, column: 10, scope: !31, atomGroup: 4, atomRank: 2)
!41 = !DILocation(line: 12, column: 3, scope: !31, atomGroup: 4, atomRank: 1)
!42 = distinct !DISubprogram(name: "growing", scope: !3, file: !3, line: 15, type: !32, scopeLine: 15, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !43, keyInstructions: true)
!43 = !{!44, !45}
!44 = !DILocalVariable(name: "hash", arg: 1, scope: !42, file: !3, line: 15, type: !13)
!45 = !DILocalVariable(name: "i", scope: !42, file: !3, line: 16, type: !13)
!46 = !DILocation(line: 0, scope: !42)
!47 = !DILocation(line: 16, column: 23, scope: !42)
!48 = !DILocation(line: 16, column: 21, scope: !42, atomGroup: 1, atomRank: 2)
!49 = !DILocation(line: 17, column: 9, scope: !50, atomGroup: 2, atomRank: 2)
!50 = distinct !DILexicalBlock(scope: !42, file: !3, line: 17, column: 7)
!51 = !DILocation(line: 17, column: 9, scope: !50, atomGroup: 2, atomRank: 1)
!52 = !DILocation(line: 17, column: 16, scope: !50)
!53 = !DILocation(line: 18, column: 10, scope: !42)
!54 = !DILocation(line: 18, column: 10, scope: !42, atomGroup: 4, atomRank: 2)
!55 = !DILocation(line: 18, column: 3, scope: !42, atomGroup: 4, atomRank: 1)

;; at ipsccp start: Both functions check an index against 16. The notes in
;;   ring.c show what the solver knows of each variable.
;; at ipsccp change @fixed:%rem: `%rem` is the variable `i`. The remainder
;;   by 16 is below 16, whatever `hash` is.
;; at ipsccp change @size 2: `@size` began as 16 too, but `resize` can store
;;   anything there.
;; at ipsccp change @growing:%cmp 2: `%cmp` is the check in `growing`. It
;;   was false a moment ago, and now has to stay.
;; at ipsccp end: In ring.c, click `size` on line 16 for the chain of
;;   causes. Then delete `resize` and compile: both checks fold.
