; RUN: opt -passes='loop(loop-rotate)' -S %s | FileCheck %s
; A scope lasts for one iteration, so each copy of the header, and the body, declares its own.

; CHECK:      entry:
; CHECK-NEXT:   scope.decl(metadata [[FIRST:![0-9]+]])
; CHECK-NEXT:   load i1, ptr %p, align 1, !alias.scope [[FIRST]]
; CHECK:      {{^}}body:
; CHECK-NEXT:   scope.decl(metadata [[BODY:![0-9]+]])
; CHECK-NEXT:   store i1 false, ptr %q, align 1, !noalias [[BODY]]
; CHECK-NEXT:   scope.decl(metadata [[NEXT:![0-9]+]])
; CHECK-NEXT:   load i1, ptr %p, align 1, !alias.scope [[NEXT]]
; CHECK:      [[FIRST]] = !{
; CHECK-NEXT: !"p:pre.rot"}
; CHECK:      [[BODY]] = !{
; CHECK:      [[NEXT]] = !{
; CHECK-NEXT: !"p:h.rot"}
define void @scoped(ptr %p, ptr %q) {
entry:
  br label %test
test:
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %more = load i1, ptr %p, !alias.scope !0
  br i1 %more, label %body, label %end
body:
  store i1 false, ptr %q, !noalias !0
  br label %test
end:
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2, !"p"}
!2 = distinct !{!2}
