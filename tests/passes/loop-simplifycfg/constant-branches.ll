; RUN: opt -passes=loop-simplifycfg -S %s | FileCheck %s

declare void @use(i8)
declare i1 @more()

; The dead side goes, with the loop in it, and the blocks that are left become one.
; CHECK-LABEL: define {{.*}}@dead_inner_loop(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   call void @use(i8 1)
; CHECK-NEXT:   br label %loop
define void @dead_inner_loop() {
entry:
  br label %loop
loop:
  br i1 true, label %latch, label %inner
inner:
  %again = call i1 @more()
  br i1 %again, label %inner, label %latch
latch:
  %v = phi i8 [ 1, %loop ], [ 2, %inner ]
  call void @use(i8 %v)
  br label %loop
}

; The exit keeps an edge that is never taken. The inner loop leaves the outer one.
; CHECK-LABEL: define {{.*}}@dead_exit(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label %outer
; CHECK: outer:
; CHECK-NEXT:   %i = load i8, ptr %p, align 1
; CHECK-NEXT:   switch i32 0, label %outer.split [
; CHECK-NEXT:   i32 1, label %latch
; CHECK-NEXT:   ]
; CHECK: outer.split:
; CHECK-NEXT:   %i.lcssa = phi i8 [ %i, %outer ]
; CHECK-NEXT:   br label %inner
; CHECK: inner:
; CHECK-NEXT:   call void @use(i8 %i.lcssa)
; CHECK-NEXT:   br label %inner
; CHECK: latch:
; CHECK-NEXT:   call void @use(i8 poison)
; CHECK-NEXT:   br label %outer
define void @dead_exit(ptr %p) {
entry:
  br label %outer
outer:
  %i = load i8, ptr %p
  br label %inner
inner:
  call void @use(i8 %i)
  switch i8 3, label %latch [ i8 3, label %inner ]
latch:
  %r = phi i8 [ %i, %inner ]
  call void @use(i8 %r)
  br label %outer
}

; The back edge is never taken, but ending a loop is left to other passes.
; CHECK-LABEL: define {{.*}}@dead_back_edge(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   call void @use(i8 0)
; CHECK-NEXT:   br i1 false, label %loop, label %exit
; CHECK: exit:
; CHECK-NEXT:   ret void
define void @dead_back_edge() {
entry:
  br label %loop
loop:
  call void @use(i8 0)
  br i1 false, label %loop, label %exit
exit:
  ret void
}
