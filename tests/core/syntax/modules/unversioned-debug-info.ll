; Without the module flag, all debug info is dropped, also from the nodes of loops.
define void @f(i1 %c) !dbg !3 {
  br label %first, !dbg !4
first:
  br i1 %c, label %first, label %second, !llvm.loop !5
second:
  br label %second, !llvm.loop !6
}

!llvm.dbg.cu = !{!1}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !DIFile(filename: "a.c", directory: "/"))
!3 = distinct !DISubprogram(name: "f", unit: !1)
!4 = !DILocation(line: 1, scope: !3)
!5 = distinct !{!5, !4, !4}
!6 = distinct !{!6, !4, !{!"llvm.loop.mustprogress"}, !{!"followup", !4, i1 true}}
