; RUN: opt -passes=sroa -S %s | FileCheck %s
; One tracked write to a pair becomes a value for each half of the variable.

; CHECK:      #dbg_value(i32 0, [[PAIR:![0-9]+]], !DIExpression(DW_OP_LLVM_fragment, 0, 32),
; CHECK-NEXT: #dbg_value(i32 0, [[PAIR]], !DIExpression(DW_OP_LLVM_fragment, 32, 32),
; CHECK-NOT:  #dbg_assign
target datalayout = "n8:16:32:64"

define i32 @sum() !dbg !3 {
  %pair = alloca { i32, i32 }, !DIAssignID !8
    #dbg_assign(i1 poison, !6, !DIExpression(), !8, ptr %pair, !DIExpression(), !7)
  call void @llvm.memset.p0.i64(ptr %pair, i8 0, i64 8, i1 false), !DIAssignID !9
    #dbg_assign(i8 0, !6, !DIExpression(), !9, ptr %pair, !DIExpression(), !7)
  %second = getelementptr inbounds i8, ptr %pair, i64 4
  %a = load i32, ptr %pair
  %b = load i32, ptr %second
  %sum = add i32 %a, %b
  ret i32 %sum
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "pair.c", directory: "")
!3 = distinct !DISubprogram(name: "sum", file: !2, type: !4, spFlags: DISPFlagDefinition, unit: !1)
!4 = !DISubroutineType(types: !{})
!5 = !DICompositeType(tag: DW_TAG_structure_type, size: 64)
!6 = !DILocalVariable(name: "pair", scope: !3, type: !5)
!7 = !DILocation(line: 2, scope: !3)
!8 = distinct !DIAssignID()
!9 = distinct !DIAssignID()
