; RUN: opt -passes='loop-mssa(licm)' -S %s | FileCheck %s

declare i1 @more() memory(inaccessiblemem: readwrite) nounwind willreturn
declare void @opaque(ptr)

; The scope holds for one iteration, so its declaration stays in the loop.
; CHECK-LABEL: @scope(
; CHECK: loop:
; CHECK-NEXT: noalias.scope.decl
define void @scope(i1 %c) {
entry:
  br label %loop
loop:
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; Whatever the call does, a load of the group sees what the first one saw.
; CHECK-LABEL: @group(
; CHECK: %v = load
; CHECK: loop:
define void @group(ptr %p) {
entry:
  br label %loop
loop:
  %v = load ptr, ptr %p, !invariant.group !3
  call void @opaque(ptr %v)
  br label %loop
}

; A monotonic store elsewhere does not keep the counter in memory.
; CHECK-LABEL: @monotonic(
; CHECK: %p.promoted = load
; CHECK: exit:
; CHECK: store i32 %{{.*}}, ptr %p
define void @monotonic(ptr noalias %p, ptr noalias %flag, i1 %c) {
entry:
  br label %loop
loop:
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  store atomic i32 1, ptr %flag monotonic, align 4
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

; The pointer walks through one array, so its stores never reach the other.
; CHECK-LABEL: @walking(
; CHECK: %v = load
; CHECK: loop:
define void @walking(ptr noalias %from, ptr noalias %to) {
entry:
  br label %loop
loop:
  %at = phi ptr [ %to, %entry ], [ %next, %loop ]
  %v = load i32, ptr %from
  store i32 %v, ptr %at
  %next = getelementptr i32, ptr %at, i64 1
  %c = call i1 @more()
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
!3 = !{}
