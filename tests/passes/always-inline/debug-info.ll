; RUN: opt -passes=always-inline -S %s | FileCheck %s
; The callee's variables and lines survive, marked as reached through the call.

define internal i32 @next(i32 %n) alwaysinline !dbg !3 {
    #dbg_value(i32 %n, !6, !DIExpression(), !7)
  %sum = add i32 %n, 1, !dbg !7
  ret i32 %sum, !dbg !7
}

; CHECK:      #dbg_value(i32 %x, [[N:![0-9]+]], !DIExpression(), [[PLACE:![0-9]+]])
; CHECK-NEXT: %sum.i = add i32 %x, 1, !dbg [[PLACE]]
; CHECK:      [[N]] = !DILocalVariable(name: "n"
; CHECK:      [[PLACE]] = !DILocation(line: 2, scope: {{.*}}, inlinedAt: [[CALL:![0-9]+]])
; CHECK-NEXT: [[CALL]] = distinct !DILocation(line: 9,
define i32 @main(i32 %x) !dbg !4 {
  %r = call i32 @next(i32 %x), !dbg !8
  ret i32 %r
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "next.c", directory: "")
!3 = distinct !DISubprogram(name: "next", file: !2, type: !5, spFlags: DISPFlagDefinition, unit: !1)
!4 = distinct !DISubprogram(name: "main", file: !2, type: !5, spFlags: DISPFlagDefinition, unit: !1)
!5 = !DISubroutineType(types: !{})
!6 = !DILocalVariable(name: "n", arg: 1, scope: !3)
!7 = !DILocation(line: 2, scope: !3)
!8 = !DILocation(line: 9, scope: !4)
