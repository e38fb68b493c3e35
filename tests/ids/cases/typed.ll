; IR as LLVM 3.9 has it: a recursive type, casts between pointers, a debug call, addresses of blocks that are not in
; the order of their names, and enough functions with a personality to take `std::sort` past its short runs.
%node = type { %node*, i32 }

@head = global %node { %node* @head, i32 0 }
@raw = global i8* bitcast (%node* @head to i8*)
@jumps = constant [2 x i8*] [i8* blockaddress(@walk, %yes), i8* blockaddress(@walk, %no)]

define i32 @walk(%node* %from) !dbg !3 {
entry:
  call void @llvm.dbg.value(metadata %node* %from, i64 0, metadata !4, metadata !5), !dbg !6
  %field = getelementptr %node, %node* %from, i32 0, i32 1
  %number = load i32, i32* %field
  %zero = icmp eq i32 %number, 0
  br i1 %zero, label %yes, label %no
yes:
  %more = call i32 @later(i32 0)
  ret i32 %more
no:
  %less = call i32 @later(i32 %number)
  ret i32 0
}

declare i32 @later(i32)
declare i32 @unwinder(...)
declare void @llvm.dbg.value(metadata, i64, metadata, metadata)

define void @f0() personality i32 (...)* @unwinder { ret void }
define void @f1() personality i32 (...)* @unwinder { ret void }
define void @f2() personality i32 (...)* @unwinder { ret void }
define void @f3() personality i32 (...)* @unwinder { ret void }
define void @f4() personality i32 (...)* @unwinder { ret void }
define void @f5() personality i32 (...)* @unwinder { ret void }
define void @f6() personality i32 (...)* @unwinder { ret void }
define void @f7() personality i32 (...)* @unwinder { ret void }
define void @f8() personality i32 (...)* @unwinder { ret void }
define void @f9() personality i32 (...)* @unwinder { ret void }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "walk.c", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "walk", file: !1, line: 1, isDefinition: true, unit: !0)
!4 = !DILocalVariable(name: "from", scope: !3, file: !1, line: 1, type: !7)
!5 = !DIExpression()
!6 = !DILocation(line: 2, scope: !3)
!7 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
