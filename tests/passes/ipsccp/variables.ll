; RUN: opt -passes=ipsccp -S %s | FileCheck %s
; A variable that is only loaded and stored has a lattice value. Stores that never run do not count.

; CHECK-NOT: @verbose =
; CHECK: @state = internal global i32 1
@verbose = internal global i32 -1, !dbg !4
@state = internal global i32 1

; CHECK-LABEL: @step(
; CHECK-NOT:   @verbose
; CHECK:       ret i1 true
define i1 @step() {
entry:
  %v = load i32, ptr @verbose
  %off = icmp slt i32 %v, 0
  br i1 %off, label %quiet, label %loud
loud:
  store i32 5, ptr @verbose
  br label %quiet
quiet:
  store i32 %v, ptr @verbose
  %s = load i32, ptr @state
  store i32 3, ptr @state
  %small = icmp ult i32 %s, 4
  ret i1 %small
}

; CHECK: expr: !DIExpression(DW_OP_constu, 18446744073709551615, DW_OP_stack_value)
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug, globals: !{!4})
!1 = !DIFile(filename: "t.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!4 = !DIGlobalVariableExpression(var: !5, expr: !DIExpression())
!5 = distinct !DIGlobalVariable(name: "verbose", scope: !0, type: !3, isLocal: true, isDefinition: true)
