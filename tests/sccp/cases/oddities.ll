; LLVM's parser drops the flags of a phi that has an attachment.
define float @phi(float %x) {
entry:
  br label %next
next:
  %dropped = phi nsz float [ %x, %entry ], !note !{}
  %kept = phi nsz float [ %x, %entry ]
  ret float %dropped
}

; A debugger is told 1 for a true, and a sign-extended value for any other integer.
@flag = internal global i1 true, !dbg !0
@byte = internal global i8 -2, !dbg !6

define i1 @read(ptr %out) {
  %flag = load i1, ptr @flag
  %byte = load i8, ptr @byte
  store i8 %byte, ptr %out
  ret i1 %flag
}

; The dividend's own operation bounds it.
define void @divisions(<2 x i8> %x, <2 x i4> %narrow, ptr %out) {
  %exact = lshr exact <2 x i8> splat (i8 -1), %x
  %a = sdiv <2 x i8> %exact, splat (i8 3)
  store <2 x i8> %a, ptr %out
  %rest = srem <2 x i8> %x, splat (i8 5)
  %b = sdiv <2 x i8> %rest, splat (i8 -5)
  store <2 x i8> %b, ptr %out
  %wide = sext <2 x i4> %narrow to <2 x i8>
  %c = sdiv <2 x i8> %wide, splat (i8 9)
  store <2 x i8> %c, ptr %out
  %large = or <2 x i8> %x, splat (i8 16)
  %d = udiv <2 x i8> splat (i8 15), %large
  store <2 x i8> %d, ptr %out
  ret void
}

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!5}
!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "flag", scope: !2, file: !3, type: !4, isLocal: true, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3, emissionKind: FullDebug, globals: !{!0, !6})
!3 = !DIFile(filename: "a.c", directory: "/")
!4 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed)
!5 = !{i32 2, !"Debug Info Version", i32 3}
!6 = !DIGlobalVariableExpression(var: !7, expr: !DIExpression())
!7 = distinct !DIGlobalVariable(name: "byte", scope: !2, file: !3, type: !4, isLocal: true, isDefinition: true)
