; RUN: opt -passes=globalopt -S %s | FileCheck %s --implicit-check-not=@gone
; A variable that is given only one value holds that or its initializer.

; CHECK: @ready = internal unnamed_addr global i1 false
; CHECK: @mode = internal unnamed_addr global i1 false, !dbg ![[MODE:[0-9]+]]
@ready = internal global i32 0
@mode = internal global i32 4, !dbg !4
@gone.undefined = internal global i32 undef
@gone.hook = internal global ptr null
@gone.cursor = internal global ptr null
@forwarded = internal global float 0.0
@buffer = global [2 x i32] zeroinitializer

declare void @use(...)
declare void @report()

; CHECK-LABEL: @set(
; CHECK-NEXT:  store i1 true, ptr @ready
; CHECK-NEXT:  store i1 true, ptr @mode
; CHECK-NEXT:  store float
; CHECK-NEXT:  ret float 1.0
define float @set() norecurse {
  store i32 1, ptr @ready
  store i32 9, ptr @mode
  store i32 6, ptr @gone.undefined
  store ptr @report, ptr @gone.hook
  store ptr @buffer, ptr @gone.cursor
  store float 1.0, ptr @forwarded
  %f = load float, ptr @forwarded
  ret float %f
}

; CHECK-LABEL: @get(
; CHECK:       %r = zext i1 %r.b to i32
; CHECK:       %m = select i1 %m.b{{1?}}, i32 9, i32 4
; CHECK:       store i1 %m.b, ptr @mode
; CHECK-NEXT:  call void @report()
; CHECK-NEXT:  store i32 6, ptr getelementptr (i32, ptr @buffer, i64 1)
define void @get() {
  %r = load i32, ptr @ready
  %m = load i32, ptr @mode
  store i32 %m, ptr @mode
  %u = load i32, ptr @gone.undefined
  %hook = load ptr, ptr @gone.hook
  call void %hook()
  %cursor = load ptr, ptr @gone.cursor
  %next = getelementptr i32, ptr %cursor, i64 1
  store i32 %u, ptr %next
  %f = load float, ptr @forwarded
  call void (...) @use(i32 %r, i32 %m, float %f)
  ret void
}

; CHECK: ![[MODE]] = {{.*}}(DW_OP_deref_size, 1, DW_OP_constu, 5, DW_OP_mul, DW_OP_constu, 4, DW_OP_plus, DW_OP_stack_value)
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug, globals: !{!4})
!1 = !DIFile(filename: "t.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!4 = !DIGlobalVariableExpression(var: !5, expr: !DIExpression())
!5 = distinct !DIGlobalVariable(name: "mode", scope: !0, type: !3, isLocal: true, isDefinition: true)
