; RUN: opt -passes=dce -S %s | FileCheck %s
; A variable whose value is deleted is described by what the value was computed from.

; CHECK: #dbg_value(i32 %a, !{{[0-9]+}}, !DIExpression(DW_OP_constu, 3, DW_OP_mul, DW_OP_plus_uconst, 7, DW_OP_stack_value)
; CHECK-NEXT: ret void
define void @f(i32 %a) !dbg !3 {
  %scaled = mul i32 %a, 3
  %v = add i32 %scaled, 7
    #dbg_value(i32 %v, !5, !DIExpression(), !6)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "v", scope: !3, file: !1)
!6 = !DILocation(line: 2, scope: !3)
