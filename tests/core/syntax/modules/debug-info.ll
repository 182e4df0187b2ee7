@counter = global i32 0, !dbg !30

define void @f(i32 %a, i32 %b) !dbg !10 {
  %slot = alloca i32, !DIAssignID !16
    #dbg_assign(i32 poison, !13, !DIExpression(), !16, ptr %slot, !DIExpression(), !15)
    #dbg_declare(ptr %slot, !14, !DIExpression(DW_OP_LLVM_fragment, 0, 16), !15)
    #dbg_value(!DIArgList(i32 %a, i32 %later), !17, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_LLVM_convert, 32, DW_ATE_signed, DW_OP_stack_value), !15)
    #dbg_value(!{}, !17, !DIExpression(), !15)
    #dbg_label(!18, !15)
  %later = add i32 %a, %b, !dbg !DILocation(line: 0, scope: !10, inlinedAt: !15, isImplicitCode: true)
  ret void, !dbg !DILocation(column: 0, scope: !20, line: 9, atomGroup: 1, atomRank: 2)
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!others = !{!40, !41, !42, !43, !44, !45, !46, !47, !48, !49, !50, !51, !52, !53, !54, !55, !56, !57, !58, !59, !DIExpression(DW_OP_deref)}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !2, producer: "by hand", emissionKind: FullDebug, globals: !{!30}, macros: !{!4}, imports: !{!6}, dwoId: 18446744073709551615, splitDebugInlining: false, nameTableKind: None, sysroot: "/", sdk: "")
!2 = !DIFile(filename: "a.cpp", directory: "", checksumkind: CSK_MD5, checksum: "00112233445566778899aabbccddeeff", source: "")
!3 = !DIBasicType(tag: DW_TAG_base_type, name: "int", size: 32, encoding: 5, flags: DIFlagBigEndian)
!4 = !DIMacroFile(type: DW_MACINFO_start_file, line: 1, file: !2, nodes: !{!5})
!5 = !DIMacro(type: DW_MACINFO_define, line: 2, name: "N", value: "1")
!6 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !1, entity: !7, file: !2, line: 3)
!7 = !DINamespace(scope: null, name: "space", exportSymbols: true)
!10 = distinct !DISubprogram(name: "f", scope: !7, file: !2, line: 4, type: !11, isLocal: true, isOptimized: true, flags: DIFlagPrototyped | 64 | DIFlagPublic, unit: !1, retainedNodes: !{!13}, keyInstructions: true)
!11 = !DISubroutineType(cc: DW_CC_normal, types: !{null, !3})
!13 = !DILocalVariable(name: "a", arg: 1, scope: !10, file: !2, line: 4, type: !3)
!14 = !DILocalVariable(name: "half", scope: !19, type: !3, align: 32)
!15 = !DILocation(line: 5, column: 2, scope: !19)
!16 = distinct !DIAssignID()
!17 = !DILocalVariable(name: "sum", scope: !19, type: !3)
!18 = !DILabel(scope: !10, name: "again", file: !2, line: 6, column: 1, coroSuspendIdx: 0)
!19 = distinct !DILexicalBlock(scope: !10, file: !2, line: 5, column: 1)
!20 = !DILexicalBlockFile(scope: !19, file: !2, discriminator: 0)
!30 = !DIGlobalVariableExpression(var: !31, expr: !DIExpression())
!31 = distinct !DIGlobalVariable(name: "counter", linkageName: "_counter", scope: !1, file: !2, line: 1, type: !3)
!40 = !DICompositeType(tag: DW_TAG_class_type, name: "S", flags: DIFlagFwdDecl, identifier: "_S")
!41 = !DICompositeType(tag: DW_TAG_class_type, name: "S", file: !2, line: 1, size: 64, flags: DIFlagVirtualInheritance | DIFlagNonTrivial, elements: !{!42, !44}, vtableHolder: !41, templateParams: !{!45, !46}, identifier: "_S")
!42 = !DIDerivedType(tag: DW_TAG_member, name: "x", scope: !41, baseType: !3, size: 3, offset: 32, flags: DIFlagBitField | DIFlagPrivate, extraData: i64 32)
!43 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, dwarfAddressSpace: 0)
!44 = !DISubprogram(name: "m", linkageName: "_m", scope: !41, type: !11, containingType: !41, thisAdjustment: -8, spFlags: DISPFlagVirtual)
!45 = !DITemplateTypeParameter(name: "T", type: !3, defaulted: true)
!46 = !DITemplateValueParameter(name: "N", type: !3, value: i32 7)
!47 = !DICompositeType(tag: DW_TAG_array_type, baseType: !3, elements: !{!48}, rank: 2, bitStride: i64 8)
!48 = !DISubrange(count: -1, lowerBound: 0, stride: !17)
!49 = !DIGenericSubrange(lowerBound: -2, upperBound: !DIExpression(DW_OP_push_object_address), stride: 4)
!50 = !DIEnumerator(name: "big", value: 340282366920938463463374607431768211455, isUnsigned: true)
!51 = !DIStringType(name: "chars", stringLength: !17, size: 8)
!52 = !DISubrangeType(name: "digit", size: 8, baseType: !3, lowerBound: 0, upperBound: i64 9)
!53 = !DIFixedPointType(name: "cents", size: 32, encoding: DW_ATE_signed_fixed, kind: Rational, numerator: -3, denominator: -100)
!54 = !DIFixedPointType(name: "whole", size: 32, encoding: DW_ATE_signed_fixed, kind: Binary, factor: 0)
!55 = !DIModule(scope: null, name: "M", configMacros: "-DM", includePath: "/m", isDecl: true)
!56 = !DICommonBlock(scope: !10, name: "block", file: !2, line: 2)
!57 = !DIObjCProperty(name: "p", setter: "setP", getter: "getP", attributes: 7, type: !3)
!58 = !GenericDINode(tag: 16649, header: "h", operands: {!3, null})
!59 = !DIDerivedType(tag: DW_TAG_LLVM_ptrauth_type, baseType: !43, ptrAuthKey: 2, ptrAuthExtraDiscriminator: 12)
