!kept = !{!0}
!0 = !DIBasicType(tag: DW_TAG_member) ; error: tag

!kept = !{!0}
!0 = !DIDerivedType(tag: DW_TAG_typedef, baseType: !{}) ; error: 'baseType'

!kept = !{!0}
!0 = !DICompositeType(tag: DW_TAG_array_type) ; error: needs a 'baseType'

!kept = !{!0}
!0 = !DISubrange(count: 1, upperBound: 2) ; error: upperBound

!kept = !{!0}
!0 = !DISubroutineType(types: !{null, !DIBasicType(name: "int")})

!kept = !{!0}
!0 = !DIFile(filename: "a", directory: "", checksumkind: CSK_SHA1, checksum: "0") ; error: 40

!kept = !{!0}
!0 = !DIFixedPointType(encoding: DW_ATE_signed_fixed, kind: Rational, factor: 2) ; error: no factor

!kept = !{!0}
!0 = !DISubprogram(isDefinition: false, retainedNodes: !{!DIBasicType()}) ; error: 'retainedNodes'

!kept = !{!0}
!0 = !DIDerivedType(tag: DW_TAG_member, baseType: null, extraData: !DIFile(filename: "", directory: "")) ; error: extraData

!kept = !{!0}
!0 = !DIDerivedType(tag: DW_TAG_member, baseType: null, size: !{}) ; error: 'size'

!kept = !{!0}
!0 = !DIBasicType(size: !{}) ; error: 'size'

define void @f(i8 %x) !dbg !2 {
  #dbg_value(i8 %x, !DILocalVariable(scope: !2), !DIExpression(), !DILocation(scope: !2))
  ret void, !dbg !DILocation(scope: !3, inlinedAt: !DILocation(scope: !2))
}
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !DIFile(filename: "a.c", directory: ""))
!2 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition)
!3 = distinct !DISubprogram(name: "g", unit: !1, spFlags: DISPFlagDefinition)

define void @f(i8 %x) !dbg !2 {
  ret void, !dbg !DILocation(scope: !3) ; warning: in another function
}
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !DIFile(filename: "a.c", directory: ""))
!2 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition)
!3 = distinct !DISubprogram(name: "g", unit: !1, spFlags: DISPFlagDefinition)

define void @f(i8 %x) !dbg !2 {
  call void @f(i8 0) ; warning: !dbg
  ret void
}
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !DIFile(filename: "a.c", directory: ""))
!2 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition)

define void @f(i8 %x) !dbg !2 {
  #dbg_value(i8 %x, !DILocalVariable(scope: !3), !DIExpression(), !DILocation(scope: !2)) ; warning: different subprograms
  ret void
}
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !DIFile(filename: "a.c", directory: ""))
!2 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition)
!3 = distinct !DISubprogram(name: "g", unit: !1, spFlags: DISPFlagDefinition)

define void @f(i8 %x) !dbg !2 {
  #dbg_declare(float 0.0, !DILocalVariable(scope: !2), !DIExpression(), !DILocation(scope: !2)) ; warning: #dbg_declare
  ret void
}
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !DIFile(filename: "a.c", directory: ""))
!2 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition)

define void @f(i8 %x) !dbg !2 {
  ret void, !DIAssignID !3 ; warning: !DIAssignID
}
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !DIFile(filename: "a.c", directory: ""))
!2 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition)
!3 = distinct !DIAssignID()

define void @f(i8 %x) !dbg !2 {
  ret void
}
define void @g() !dbg !2 { ; warning: function has
  ret void
}
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !DIFile(filename: "a.c", directory: ""))
!2 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition)

define void @f(i8 %x) !dbg !2 {
  ret void
}
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !DIFile(filename: "a.c", directory: ""))
!2 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition, retainedNodes: !{!4}) ; warning: another subprogram
!3 = distinct !DISubprogram(name: "g", unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(scope: !3)

@g = global i8 0, !dbg !2 ; warning: !DIGlobalVariableExpression
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !DIFile(filename: "a.c", directory: ""))
!2 = distinct !DISubprogram(name: "f", unit: !1, spFlags: DISPFlagDefinition)
