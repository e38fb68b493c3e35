; From `clang -O1 -g -Xclang -disable-llvm-passes` and `opt -passes=sroa`, on:
;
;     static int verbosity = 1;
;
;     void report(int);
;
;     static void trace(int level, int code) {
;       if (level <= verbosity)
;         report(code);
;     }
;
;     void run(int code) { trace(3, code); }

; ModuleID = '<stdin>'
source_filename = "level.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@verbosity = internal global i32 1, align 4, !dbg !0

; Function Attrs: nounwind uwtable
define dso_local void @run(i32 noundef %code) #0 !dbg !17 {
entry:
    #dbg_value(i32 %code, !21, !DIExpression(), !22)
  call void @trace(i32 noundef 3, i32 noundef %code), !dbg !23
  ret void, !dbg !24
}

; Function Attrs: nounwind uwtable
define internal void @trace(i32 noundef %level, i32 noundef %code) #0 !dbg !25 {
entry:
    #dbg_value(i32 %level, !29, !DIExpression(), !31)
    #dbg_value(i32 %code, !30, !DIExpression(), !31)
  %0 = load i32, ptr @verbosity, align 4, !dbg !32, !tbaa !13
  %cmp = icmp sle i32 %level, %0, !dbg !34
  br i1 %cmp, label %if.then, label %if.end, !dbg !35

if.then:                                          ; preds = %entry
  call void @report(i32 noundef %code), !dbg !36
  br label %if.end, !dbg !36

if.end:                                           ; preds = %if.then, %entry
  ret void, !dbg !37
}

declare !dbg !38 void @report(i32 noundef) #1

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!6, !7, !8, !9, !10, !11}
!llvm.ident = !{!12}
!llvm.errno.tbaa = !{!13}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "verbosity", scope: !2, file: !3, line: 1, type: !5, isLocal: true, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, globals: !4, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "level.c", directory: ".", checksumkind: CSK_MD5, checksum: "eed2368ff50a993fb277dceaf533e018")
!4 = !{!0}
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!6 = !{i32 7, !"Dwarf Version", i32 5}
!7 = !{i32 2, !"Debug Info Version", i32 3}
!8 = !{i32 1, !"wchar_size", i32 4}
!9 = !{i32 8, !"PIC Level", i32 2}
!10 = !{i32 7, !"PIE Level", i32 2}
!11 = !{i32 7, !"uwtable", i32 2}
!12 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!13 = !{!14, !14, i64 0}
!14 = !{!"int", !15, i64 0}
!15 = !{!"omnipotent char", !16, i64 0}
!16 = !{!"Simple C/C++ TBAA"}
!17 = distinct !DISubprogram(name: "run", scope: !3, file: !3, line: 10, type: !18, scopeLine: 10, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !20, keyInstructions: true)
!18 = !DISubroutineType(types: !19)
!19 = !{null, !5}
!20 = !{!21}
!21 = !DILocalVariable(name: "code", arg: 1, scope: !17, file: !3, line: 10, type: !5)
!22 = !DILocation(line: 0, scope: !17)
!23 = !DILocation(line: 10, column: 22, scope: !17)
!24 = !DILocation(line: 10, column: 38, scope: !17, atomGroup: 1, atomRank: 1)
!25 = distinct !DISubprogram(name: "trace", scope: !3, file: !3, line: 5, type: !26, scopeLine: 5, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !2, retainedNodes: !28, keyInstructions: true)
!26 = !DISubroutineType(types: !27)
!27 = !{null, !5, !5}
!28 = !{!29, !30}
!29 = !DILocalVariable(name: "level", arg: 1, scope: !25, file: !3, line: 5, type: !5)
!30 = !DILocalVariable(name: "code", arg: 2, scope: !25, file: !3, line: 5, type: !5)
!31 = !DILocation(line: 0, scope: !25)
!32 = !DILocation(line: 6, column: 16, scope: !33)
!33 = distinct !DILexicalBlock(scope: !25, file: !3, line: 6, column: 7)
!34 = !DILocation(line: 6, column: 13, scope: !33, atomGroup: 1, atomRank: 2)
!35 = !DILocation(line: 6, column: 13, scope: !33, atomGroup: 1, atomRank: 1)
!36 = !DILocation(line: 7, column: 5, scope: !33)
!37 = !DILocation(line: 8, column: 1, scope: !25, atomGroup: 2, atomRank: 1)
!38 = !DISubprogram(name: "report", scope: !3, file: !3, line: 3, type: !18, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)

;; at ipsccp start: This is how IPSCCP meets clang's output: variables
;;   are in registers, and nothing is inlined yet.
;; at ipsccp change @verbosity: `@verbosity` is not const. But it is
;;   static and its address goes nowhere, so the solver can track it
;;   like a value.
;; at ipsccp change @trace:%cmp: `%cmp` is the test on line 6 of
;;   level.c. Select a value to see its name and place in the C source.
;; at ipsccp end: The call of `@report` is dead, and the rewrite removes
;;   the global too.
