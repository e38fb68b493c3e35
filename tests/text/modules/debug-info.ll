; Every kind of debug-info node with every field, mostly out of print order, and every kind of record.
@counter = global i32 0, !dbg !20

define void @f(i32 %x, ptr %p) !dbg !30 {
  %slot = alloca i32, !DIAssignID !40
    #dbg_declare(ptr %slot, !33, !DIExpression(), !36)
    #dbg_value(!DIArgList(i32 %x, i32 2), !33, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !36)
    #dbg_value(!{}, !33, !DIExpression(DW_OP_LLVM_convert, 8, DW_ATE_signed, DW_OP_LLVM_fragment, 0, 8), !36)
    #dbg_assign(i32 poison, !33, !DIExpression(), !40, ptr %slot, !DIExpression(DW_OP_deref), !36)
    #dbg_declare_value(ptr %p, !33, !DIExpression(), !36)
    #dbg_label(!34, !36)
  ret void, !dbg !DILocation(scope: !32, line: 0, inlinedAt: !36, isImplicitCode: true)
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1, !2}
!others = !{!5, !6, !7, !8, !9, !10, !11, !12, !13, !14, !15, !16, !17, !18, !19, !22, !23, !24, !25, !26, !35, !41, !42}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(file: !3, language: DW_LANG_C11, sdk: "k", sysroot: "/", producer: "p", flags: "-g", isOptimized: true, runtimeVersion: 2, splitDebugFilename: "s", emissionKind: FullDebug, enums: !{}, retainedTypes: !{!4}, globals: !{!20}, imports: !{!27}, macros: !{!28}, dwoId: 18446744073709551615, splitDebugInlining: false, debugInfoForProfiling: true, nameTableKind: GNU, rangesBaseAddress: true)
!2 = distinct !DICompileUnit(sourceLanguageName: DW_LNAME_Rust, sourceLanguageVersion: 2024, file: !DIFile(filename: "g.rs", directory: "", source: ""))
!3 = !DIFile(directory: "/d", filename: "f\5C.c", checksum: "000102030405060708090a0b0c0d0e0f", checksumkind: CSK_MD5)
!4 = !DIBasicType(name: "int", size: 32, align: 32, dataSize: 17, encoding: DW_ATE_signed, num_extra_inhabitants: 1, flags: DIFlagBigEndian)
!5 = !DIBasicType(tag: DW_TAG_unspecified_type, name: "", size: 0)
!6 = !DIFixedPointType(name: "q", size: 8, encoding: DW_ATE_signed_fixed, kind: Rational, numerator: -1, denominator: 300)
!7 = !DIFixedPointType(encoding: DW_ATE_unsigned_fixed, kind: Decimal, factor: -2)
!8 = !DIStringType(name: "s", stringLength: !33, stringLengthExpression: !DIExpression(DW_OP_push_object_address), stringLocationExpression: !DIExpression(), size: 8, align: 8, encoding: DW_ATE_ASCII)
!9 = !DISubrangeType(name: "r", scope: !3, file: !3, line: 1, size: 8, align: 8, baseType: !4, lowerBound: -1, upperBound: !33, stride: 2, bias: 3)
!10 = !DIDerivedType(tag: DW_TAG_member, baseType: !4, name: "m", scope: !13, file: !3, line: 2, size: !33, offset: 8, flags: DIFlagBitField | DIFlagPublic | 2097152, extraData: i64 0, annotations: !{})
!11 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, dwarfAddressSpace: 0, flags: DIFlagFwdDecl | DIFlagVirtual | DIFlagVirtualInheritance)
!12 = !DIDerivedType(tag: DW_TAG_LLVM_ptrauth_type, baseType: !11, ptrAuthKey: 2, ptrAuthExtraDiscriminator: 77, ptrAuthIsaPointer: true)
!13 = distinct !DICompositeType(tag: DW_TAG_structure_type, identifier: "id", name: "S", file: !3, line: 3, size: 64, align: 8, offset: 1, num_extra_inhabitants: 2, elements: !{!10}, runtimeLang: DW_LANG_Swift, vtableHolder: !13, templateParams: !{!17}, annotations: !{}, specification: !14, enumKind: DW_APPLE_ENUM_KIND_Closed)
!14 = !DICompositeType(tag: DW_TAG_array_type, baseType: !4, dataLocation: !33, associated: !33, allocated: !DIExpression(), rank: 0, bitStride: i32 4, elements: !{!DISubrange(count: -1), !DISubrange(lowerBound: 0, upperBound: !33, stride: -8), !DIGenericSubrange(count: !33, lowerBound: -3, stride: !DIExpression(DW_OP_constu, 4))})
!15 = !DIEnumerator(name: "big", value: 340282366920938463463374607431768211455, isUnsigned: true)
!16 = !DIEnumerator(name: "", value: -128)
!17 = !DITemplateTypeParameter(name: "T", type: null, defaulted: true)
!18 = !DITemplateValueParameter(tag: DW_TAG_GNU_template_template_param, value: !"vector", name: "V", type: !4)
!19 = !DINamespace(scope: null, name: "n", exportSymbols: true)
!20 = !DIGlobalVariableExpression(expr: !DIExpression(), var: !21)
!21 = distinct !DIGlobalVariable(name: "counter", linkageName: "_c", scope: !1, file: !3, line: 4, type: !4, isLocal: true, declaration: !10, templateParams: !{}, align: 8, annotations: !{})
!22 = !DICommonBlock(scope: !30, declaration: !21, name: "c", file: !3, line: 5)
!23 = !DIModule(scope: null, name: "M", configMacros: "-DX", includePath: "/i", apinotes: "a", file: !3, line: 6, isDecl: true)
!24 = !DIObjCProperty(name: "p", file: !3, line: 7, getter: "get", setter: "set", attributes: 3, type: !4)
!25 = !GenericDINode(tag: 65535, header: "h\00", operands: {null, !4})
!26 = !DISubprogram(name: "old", scope: !13, isLocal: true, isDefinition: false, isOptimized: true, virtuality: DW_VIRTUALITY_pure_virtual, containingType: !13, thisAdjustment: -8)
!27 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !1, entity: !23, name: "i", file: !3, line: 8, elements: !{})
!28 = !DIMacroFile(line: 9, file: !3, nodes: !{!DIMacro(type: DW_MACINFO_define, line: 1, name: "X", value: "1")})
!30 = distinct !DISubprogram(name: "f", linkageName: "_f", scope: !19, file: !3, line: 10, type: !31, scopeLine: 11, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized | DISPFlagDefinition, unit: !1, templateParams: !{}, declaration: !26, retainedNodes: !{!33}, thrownTypes: !{!4}, annotations: !{}, targetFuncName: "g", keyInstructions: true)
!31 = !DISubroutineType(types: !{null, !4}, cc: DW_CC_LLVM_Swift, flags: DIFlagLValueReference)
!32 = distinct !DILexicalBlock(scope: !30, file: !3, line: 12, column: 65535)
!33 = !DILocalVariable(scope: !30, name: "x", arg: 1, file: !3, line: 10, type: !4, flags: DIFlagArtificial, align: 64, annotations: !{})
!34 = !DILabel(scope: !32, name: "l", file: !3, line: 13, column: 2, isArtificial: true, coroSuspendIdx: 0)
!35 = !DILexicalBlockFile(scope: !32, file: !3, discriminator: 0)
!36 = distinct !DILocation(line: 12, column: 3, scope: !35, atomGroup: 4, atomRank: 1)
!40 = distinct !DIAssignID()
!41 = !DIEnumerator(name: "top bit", value: 128)
!42 = !DIEnumerator(name: "top bit", value: 128)
