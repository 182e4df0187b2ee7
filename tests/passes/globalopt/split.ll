; RUN: opt -passes=globalopt -S %s | FileCheck %s
; An aggregate that is used at fixed offsets becomes a variable for each, in its place.

; CHECK:      @point.0 = internal unnamed_addr global i32 1, align 16, !dbg ![[X:[0-9]+]]
; CHECK-NEXT: @point.1 = internal unnamed_addr global i32 2, align 4, !dbg ![[Y:[0-9]+]]
; CHECK-NEXT: @indexed = internal
; CHECK-NEXT: @overlapped = internal
; CHECK-NEXT: @punned = internal
@point = internal global { i32, i32, i32 } { i32 1, i32 2, i32 3 }, align 16, !dbg !4
@indexed = internal global [2 x i32] zeroinitializer
@overlapped = internal global [2 x i32] zeroinitializer
@punned = internal global [2 x i32] zeroinitializer

declare void @use(...)

; CHECK: %x = load i32, ptr @point.0, align 16
; CHECK: store i32 %n, ptr @point.1, align 4
; CHECK: @use(i32 %x, i32 %y, i32 3,
define void @user(i32 %n) {
  %x = load i32, ptr @point
  %field = getelementptr { i32, i32, i32 }, ptr @point, i32 0, i32 1
  %y = load i32, ptr %field
  %z = load i32, ptr getelementptr (i8, ptr @point, i64 8)
  store i32 %n, ptr @point
  store i32 %n, ptr %field
  %slot = getelementptr i32, ptr @indexed, i32 %n
  store i32 %n, ptr %slot
  %i = load i32, ptr @indexed
  store i32 %n, ptr getelementptr (i8, ptr @overlapped, i64 2)
  %o = load i32, ptr @overlapped
  %p = load float, ptr @punned
  store i32 %n, ptr @punned
  call void (...) @use(i32 %x, i32 %y, i32 %z, i32 %i, i32 %o, float %p)
  ret void
}

; CHECK-DAG: ![[X]] = {{.*}}(DW_OP_LLVM_fragment, 0, 32)
; CHECK-DAG: ![[Y]] = {{.*}}(DW_OP_LLVM_fragment, 32, 32)
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug, globals: !{!4})
!1 = !DIFile(filename: "t.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!4 = !DIGlobalVariableExpression(var: !5, expr: !DIExpression())
!5 = distinct !DIGlobalVariable(name: "point", scope: !0, type: !6, isLocal: true, isDefinition: true)
!6 = !DICompositeType(tag: DW_TAG_structure_type, name: "Point", size: 96)
