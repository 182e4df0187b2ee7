; RUN: opt -passes=inline -S %s | FileCheck %s
; An inlined write to a variable of the caller's is tracked like the caller's own.

define void @fill(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)
  %high = getelementptr i8, ptr %p, i64 4
  store i32 7, ptr %high
  ret void
}

; CHECK-LABEL: @caller(
; CHECK:       call void @llvm.memset{{.*}} !DIAssignID [[FIRST:![0-9]+]]
; CHECK-NEXT:  #dbg_assign(i8 0, {{.*}}, !DIExpression(), [[FIRST]], ptr %pair, !DIExpression(),
; CHECK:       store i32 7, {{.*}} !DIAssignID [[SECOND:![0-9]+]]
; CHECK-NEXT:  #dbg_assign(i32 7, {{.*}}, !DIExpression(DW_OP_LLVM_fragment, 32, 32), [[SECOND]], ptr %high.i,
define void @caller() !dbg !4 {
  %pair = alloca i64, !DIAssignID !6
    #dbg_assign(i1 poison, !5, !DIExpression(), !6, ptr %pair, !DIExpression(), !7)
  call void @fill(ptr %pair), !dbg !7
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "pair.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{i32 7, !"debug-info-assignment-tracking", i1 true}
!4 = distinct !DISubprogram(name: "caller", file: !1, type: !DISubroutineType(types: !{}), unit: !0, spFlags: DISPFlagDefinition)
!5 = !DILocalVariable(name: "pair", scope: !4, type: !DIBasicType(name: "long", size: 64))
!6 = distinct !DIAssignID()
!7 = !DILocation(line: 3, scope: !4)
