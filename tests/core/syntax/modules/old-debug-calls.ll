define void @f(i32 %a, ptr %p) !dbg !3 {
  call void @llvm.dbg.value(metadata i32 %a, i64 0, metadata !4, metadata !DIExpression()), !dbg !5
  call void @llvm.dbg.value(metadata i32 %a, i64 8, metadata !4, metadata !DIExpression()), !dbg !5
  call void @llvm.dbg.addr(metadata ptr %p, metadata !4, metadata !DIExpression(DW_OP_LLVM_fragment, 0, 8)), !dbg !5
  store i32 %a, ptr %p
  call void @llvm.dbg.declare(metadata !{null}, metadata !4, metadata !DIExpression()), !dbg !5
  call void @llvm.dbg.label(metadata !DILabel(scope: !3, name: "end", file: !2, line: 2)), !dbg !5
  ret void
}

declare void @llvm.dbg.value(metadata, i64, metadata, metadata)
declare void @llvm.dbg.addr(metadata, metadata, metadata)
declare void @llvm.dbg.declare(metadata, metadata, metadata)

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2)
!2 = !DIFile(filename: "a.c", directory: "/")
!3 = distinct !DISubprogram(name: "f", unit: !1)
!4 = !DILocalVariable(name: "a", scope: !3)
!5 = !DILocation(line: 1, scope: !3)
