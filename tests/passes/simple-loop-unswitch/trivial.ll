; RUN: opt -passes=simple-loop-unswitch -S %s | FileCheck %s
; A test that leaves the loop before anything has happened moves to the preheader.

declare void @use(i8)
declare i1 @more()

; The exit is shared with the latch, so the two paths meet below it. The loop learns that %c is false.
; CHECK-LABEL: define {{.*}}@shared_exit(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br i1 %c, label %exit.split, label %entry.split
; CHECK: entry.split:
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   br label %body
; CHECK: body:
; CHECK-NEXT:   %v = select i1 false, i8 1, i8 2
; CHECK-NEXT:   %more = call i1 @more()
; CHECK-NEXT:   br i1 %more, label %loop, label %exit
; CHECK: exit:
; CHECK-NEXT:   %r = phi i8 [ %v, %body ]
; CHECK-NEXT:   br label %exit.split
; CHECK: exit.split:
; CHECK-NEXT:   %r.split = phi i8 [ %x, %entry ], [ %r, %exit ]
; CHECK-NEXT:   ret i8 %r.split
define i8 @shared_exit(i1 %c, i8 %x) {
entry:
  br label %loop
loop:
  br i1 %c, label %exit, label %body
body:
  %v = select i1 %c, i8 1, i8 2
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  %r = phi i8 [ %x, %loop ], [ %v, %body ]
  ret i8 %r
}

; The loop keeps its test. %b might be poison that the select would have hidden, so it is frozen.
; CHECK-LABEL: define {{.*}}@part_of_a_condition(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %b.fr = freeze i1 %b
; CHECK-NEXT:   %0 = and i1 %b.fr, %a
; CHECK-NEXT:   br i1 %0, label %entry.split, label %exit.split, !prof !0
; CHECK: entry.split:
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   %flag = load i1, ptr %p, align 1
; CHECK-NEXT:   %some = and i1 %flag, true
; CHECK-NEXT:   %all = select i1 %some, i1 true, i1 false
; CHECK-NEXT:   br i1 %all, label %body, label %exit, !prof !0
; CHECK: body:
; CHECK-NEXT:   call void @use(i8 0)
; CHECK-NEXT:   br label %loop
; CHECK: exit:
; CHECK-NEXT:   br label %exit.split
; CHECK: exit.split:
; CHECK-NEXT:   ret void
define void @part_of_a_condition(i1 noundef %a, i1 %b, ptr %p) {
entry:
  br label %loop
loop:
  %flag = load i1, ptr %p
  %some = and i1 %flag, %a
  %all = select i1 %some, i1 %b, i1 false
  br i1 %all, label %body, label %exit, !prof !0
body:
  call void @use(i8 0)
  br label %loop
exit:
  ret void
}

; With its way back gone, the inner loop is no longer in the outer one, and %i must leave by a phi.
; CHECK-LABEL: define {{.*}}@leaves_its_parent(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label %outer
; CHECK: outer:
; CHECK-NEXT:   %i = load i8, ptr %p, align 1
; CHECK-NEXT:   %skip = icmp eq i8 %i, 0
; CHECK-NEXT:   br i1 %skip, label %latch, label %outer.split
; CHECK: outer.split:
; CHECK-NEXT:   %i.lcssa = phi i8 [ %i, %outer ]
; CHECK-NEXT:   br label %inner
; CHECK: inner:
; CHECK-NEXT:   br label %body
; CHECK: body:
; CHECK-NEXT:   call void @use(i8 %i.lcssa)
; CHECK-NEXT:   br label %inner
; CHECK: latch:
; CHECK-NEXT:   br label %outer
define void @leaves_its_parent(ptr %p) {
entry:
  br label %outer
outer:
  %i = load i8, ptr %p
  %skip = icmp eq i8 %i, 0
  br label %inner
inner:
  br i1 %skip, label %latch, label %body
body:
  call void @use(i8 %i)
  br label %inner
latch:
  br label %outer
}

; The default leaves, so the last case that stays takes its place.
; CHECK-LABEL: define {{.*}}@switch_default(
; CHECK-NEXT: entry:
; CHECK-NEXT:   switch i8 %k, label %other [
; CHECK-NEXT:   i8 0, label %zero
; CHECK-NEXT:   i8 2, label %entry.split
; CHECK-NEXT:   i8 1, label %entry.split
; CHECK-NEXT:   ], !prof !1
; CHECK: entry.split:
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   switch i8 %k, label %one [
; CHECK-NEXT:   i8 2, label %two
; CHECK-NEXT:   ], !prof !2
; CHECK: one:
; CHECK-NEXT:   call void @use(i8 1)
; CHECK-NEXT:   br label %two
; CHECK: two:
; CHECK-NEXT:   br label %loop
; CHECK: zero:
; CHECK-NEXT:   ret i8 0
; CHECK: other:
; CHECK-NEXT:   ret i8 1
define i8 @switch_default(i8 %k) {
entry:
  br label %loop
loop:
  switch i8 %k, label %other [ i8 0, label %zero
                               i8 1, label %one
                               i8 2, label %two ], !prof !1
one:
  call void @use(i8 1)
  br label %two
two:
  br label %loop
zero:
  ret i8 0
other:
  ret i8 1
}

; CHECK-LABEL: define {{.*}}@switch_cases(
; CHECK-NEXT: entry:
; CHECK-NEXT:   switch i8 %k, label %entry.split [
; CHECK-NEXT:   i8 0, label %exit.split
; CHECK-NEXT:   i8 2, label %exit.split
; CHECK-NEXT:   ]
; CHECK: entry.split:
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   br label %body
; CHECK: body:
; CHECK-NEXT:   %more = call i1 @more()
; CHECK-NEXT:   br i1 %more, label %loop, label %exit
; CHECK: exit:
; CHECK-NEXT:   %r = phi i8 [ 1, %body ]
; CHECK-NEXT:   br label %exit.split
; CHECK: exit.split:
; CHECK-NEXT:   %r.split = phi i8 [ 0, %entry ], [ 0, %entry ], [ %r, %exit ]
; CHECK-NEXT:   ret i8 %r.split
define i8 @switch_cases(i8 %k) {
entry:
  br label %loop
loop:
  switch i8 %k, label %body [ i8 0, label %exit
                              i8 1, label %body
                              i8 2, label %exit ]
body:
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  %r = phi i8 [ 0, %loop ], [ 0, %loop ], [ 1, %body ]
  ret i8 %r
}

; CHECK-LABEL: define {{.*}}@after_an_effect(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   call void @use(i8 0)
; CHECK-NEXT:   br i1 %c, label %exit, label %loop
; CHECK: exit:
; CHECK-NEXT:   ret void
define void @after_an_effect(i1 %c) {
entry:
  br label %loop
loop:
  call void @use(i8 0)
  br i1 %c, label %exit, label %loop
exit:
  ret void
}

; CHECK-LABEL: define {{.*}}@result_from_the_loop(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   %v = load i8, ptr %p, align 1
; CHECK-NEXT:   br i1 %c, label %exit, label %loop
; CHECK: exit:
; CHECK-NEXT:   %v.lcssa = phi i8 [ %v, %loop ]
; CHECK-NEXT:   ret i8 %v.lcssa
define i8 @result_from_the_loop(i1 %c, ptr %p) {
entry:
  br label %loop
loop:
  %v = load i8, ptr %p
  br i1 %c, label %exit, label %loop
exit:
  ret i8 %v
}

!0 = !{!"branch_weights", i32 9, i32 1}
!1 = !{!"branch_weights", i32 1, i32 2, i32 3, i32 4}
