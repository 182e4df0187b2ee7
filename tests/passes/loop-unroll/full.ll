; RUN: opt -passes=loop-unroll -S %s | FileCheck %s
; RUN: opt -passes=loop-unroll-full -S %s | FileCheck %s
; A short loop is replaced by its iterations.

declare void @use(i8)
declare i1 @more()

; CHECK-LABEL: define {{.*}}@three_times(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   call void @use(i8 0)
; CHECK-NEXT:   call void @use(i8 1)
; CHECK-NEXT:   %new.2 = add i8 %x, 44
; CHECK-NEXT:   call void @use(i8 2)
; CHECK-NEXT:   ret i8 %new.2
define i8 @three_times(i8 %x) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i8 [ %x, %entry ], [ %new, %loop ]
  %new = add nsw i8 %sum, 100
  call void @use(i8 %i)
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, 3
  br i1 %again, label %loop, label %exit
exit:
  ret i8 %new
}

; The exit that depends on a call stays in each copy. The back edge is never reached a second time.
; CHECK-LABEL: define {{.*}}@tests_at_the_top(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   br label %body
; CHECK: body:
; CHECK-NEXT:   %more = call i1 @more()
; CHECK-NEXT:   br i1 %more, label %latch, label %exit
; CHECK: latch:
; CHECK-NEXT:   br i1 true, label %exit, label %body.1
; CHECK: body.1:
; CHECK-NEXT:   %more.1 = call i1 @more()
; CHECK-NEXT:   br i1 %more.1, label %latch.1, label %exit
; CHECK: latch.1:
; CHECK-NEXT:   unreachable
; CHECK: exit:
; CHECK-NEXT:   %i.lcssa = phi i8 [ 0, %body ], [ 1, %body.1 ], [ 1, %latch ]
; CHECK-NEXT:   ret i8 %i.lcssa
define i8 @tests_at_the_top() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %done = icmp eq i8 %i, 1
  br i1 %done, label %exit, label %body
body:
  %more = call i1 @more()
  br i1 %more, label %latch, label %exit
latch:
  %next = add i8 %i, 1
  br label %loop
exit:
  ret i8 %i
}

; Each copy of the outer loop has its own inner loop.
; CHECK-LABEL: define {{.*}}@around_a_loop(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label %outer
; CHECK: outer:
; CHECK-NEXT:   br label %inner
; CHECK: inner:
; CHECK-NEXT:   call void @use(i8 0)
; CHECK-NEXT:   %more = call i1 @more()
; CHECK-NEXT:   br i1 %more, label %inner, label %latch
; CHECK: latch:
; CHECK-NEXT:   br label %inner.1
; CHECK: inner.1:
; CHECK-NEXT:   call void @use(i8 1)
; CHECK-NEXT:   %more.1 = call i1 @more()
; CHECK-NEXT:   br i1 %more.1, label %inner.1, label %latch.1
; CHECK: latch.1:
; CHECK-NEXT:   ret void
define void @around_a_loop() {
entry:
  br label %outer
outer:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  br label %inner
inner:
  call void @use(i8 %i)
  %more = call i1 @more()
  br i1 %more, label %inner, label %latch
latch:
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, 2
  br i1 %again, label %outer, label %exit
exit:
  ret void
}

; The last copy is no longer in the outer loop, so %v leaves that through a phi.
; CHECK-LABEL: define {{.*}}@leaves_its_parent(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label %outer
; CHECK: outer:
; CHECK-NEXT:   %v = load i8, ptr %p, align 1
; CHECK-NEXT:   br label %inner
; CHECK: inner:
; CHECK-NEXT:   %more = call i1 @more()
; CHECK-NEXT:   br i1 %more, label %latch, label %continue
; CHECK: latch:
; CHECK-NEXT:   call void @use(i8 %v)
; CHECK-NEXT:   %more.1 = call i1 @more()
; CHECK-NEXT:   br i1 %more.1, label %latch.1, label %continue
; CHECK: latch.1:
; CHECK-NEXT:   %v.lcssa = phi i8 [ %v, %latch ]
; CHECK-NEXT:   call void @use(i8 %v.lcssa)
; CHECK-NEXT:   ret void
; CHECK: continue:
; CHECK-NEXT:   br label %outer
define void @leaves_its_parent(ptr %p) {
entry:
  br label %outer
outer:
  %v = load i8, ptr %p
  br label %inner
inner:
  %i = phi i8 [ 0, %outer ], [ %next, %latch ]
  %more = call i1 @more()
  br i1 %more, label %latch, label %continue
latch:
  call void @use(i8 %v)
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, 2
  br i1 %again, label %inner, label %exit
continue:
  br label %outer
exit:
  ret void
}

; That %p and %q do not overlap holds within each iteration, so each gets a scope of its own.
; CHECK-LABEL: define {{.*}}@scopes(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   call void @llvm.experimental.noalias.scope.decl(metadata !0)
; CHECK-NEXT:   %v = load i8, ptr %p, align 1, !alias.scope !0
; CHECK-NEXT:   store i8 %v, ptr %q, align 1, !noalias !0
; CHECK-NEXT:   call void @llvm.experimental.noalias.scope.decl(metadata !3)
; CHECK-NEXT:   %v.1 = load i8, ptr %p, align 1, !alias.scope !3
; CHECK-NEXT:   store i8 %v.1, ptr %q, align 1, !noalias !3
; CHECK-NEXT:   ret void
define void @scopes(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %v = load i8, ptr %p, !alias.scope !0
  store i8 %v, ptr %q, !noalias !0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2, !"p"}
!2 = distinct !{!2}
