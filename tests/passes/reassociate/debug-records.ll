; RUN: opt -passes=reassociate -S %s | FileCheck %s
; An instruction that now computes something else no longer stands for its variable.

; CHECK: #dbg_value(i32 poison,
; CHECK-NEXT: %partial = add i32 %b, %a
; CHECK-NEXT: %total = add i32 %partial, %c
define i32 @f(i32 %a, i32 %b, i32 %c) !dbg !3 {
  %partial = add i32 %c, %a
    #dbg_value(i32 %partial, !5, !DIExpression(), !6)
  %total = add i32 %partial, %b
  ret i32 %total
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
