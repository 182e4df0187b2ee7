; RUN: opt -passes=gvn -S %s | FileCheck %s
; A load sees past the writes that cannot touch it, and past no others.

declare void @keep(ptr)
declare void @work()

; CHECK-LABEL: @unrelated_pointers(
; CHECK: ret i32 %v
define i32 @unrelated_pointers(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @neighbours(
; CHECK: ret i32 1
define i32 @neighbours(ptr %a, i64 %i) {
  %j = add i64 %i, 1
  %p = getelementptr i32, ptr %a, i64 %i
  %q = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @escapes_halfway(
; CHECK: add i32 1, %after
define i32 @escapes_halfway() {
  %p = alloca i32
  store i32 1, ptr %p
  call void @work()
  %before = load i32, ptr %p
  call void @keep(ptr %p)
  store i32 2, ptr %p
  call void @work()
  %after = load i32, ptr %p
  %sum = add i32 %before, %after
  ret i32 %sum
}

; CHECK-LABEL: @types(
; CHECK: ret i32 1
define i32 @types(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !3
  store float 2.0, ptr %q, !tbaa !4
  %v = load i32, ptr %p, !tbaa !3
  ret i32 %v
}

; CHECK-LABEL: @scopes(
; CHECK: ret i32 1
define i32 @scopes(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q, !noalias !7
  %v = load i32, ptr %p, !alias.scope !7
  ret i32 %v
}

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = distinct !{!5}
!6 = distinct !{!6, !5}
!7 = !{!6}
