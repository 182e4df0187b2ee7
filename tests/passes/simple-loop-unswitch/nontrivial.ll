; RUN: opt -passes='loop-mssa(simple-loop-unswitch<nontrivial>)' -S %s | FileCheck %s
; The loop gets a version for each answer.

declare void @use(i8)
declare i1 @more()

; The call above the branch may never return, so %c is frozen before it is tested earlier.
; CHECK-LABEL: define {{.*}}@branch(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %c.fr = freeze i1 %c
; CHECK-NEXT:   br i1 %c.fr, label %entry.split.us, label %entry.split
; CHECK: entry.split.us:
; CHECK-NEXT:   br label %loop.us
; CHECK: loop.us:
; CHECK-NEXT:   %more.us = call i1 @more()
; CHECK-NEXT:   br label %then.us
; CHECK: then.us:
; CHECK-NEXT:   call void @use(i8 1)
; CHECK-NEXT:   br label %latch.us
; CHECK: latch.us:
; CHECK-NEXT:   %r.us = phi i8 [ 1, %then.us ]
; CHECK-NEXT:   br i1 %more.us, label %loop.us, label %exit.split.us
; CHECK: exit.split.us:
; CHECK-NEXT:   %r.lcssa.us = phi i8 [ %r.us, %latch.us ]
; CHECK-NEXT:   br label %exit
; CHECK: entry.split:
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   %more = call i1 @more()
; CHECK-NEXT:   br label %latch
; CHECK: latch:
; CHECK-NEXT:   br i1 %more, label %loop, label %exit.split
; CHECK: exit.split:
; CHECK-NEXT:   %r.lcssa = phi i8 [ 2, %latch ]
; CHECK-NEXT:   br label %exit
; CHECK: exit:
; CHECK-NEXT:   %.us-phi = phi i8 [ %r.lcssa, %exit.split ], [ %r.lcssa.us, %exit.split.us ]
; CHECK-NEXT:   ret i8 %.us-phi
define i8 @branch(i1 %c) {
entry:
  br label %loop
loop:
  %more = call i1 @more()
  br i1 %c, label %then, label %latch
then:
  call void @use(i8 1)
  br label %latch
latch:
  %r = phi i8 [ 1, %then ], [ 2, %loop ]
  br i1 %more, label %loop, label %exit
exit:
  ret i8 %r
}

; The version for case 1 is no loop at all.
; CHECK-LABEL: define {{.*}}@switch(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %k.fr = freeze i8 %k
; CHECK-NEXT:   switch i8 %k.fr, label %entry.split [
; CHECK-NEXT:   i8 0, label %entry.split.us
; CHECK-NEXT:   i8 1, label %entry.split.us1
; CHECK-NEXT:   ]
; CHECK: entry.split.us:
; CHECK-NEXT:   br label %loop.us
; CHECK: loop.us:
; CHECK-NEXT:   call void @use(i8 0)
; CHECK-NEXT:   br label %zero.us
; CHECK: zero.us:
; CHECK-NEXT:   call void @use(i8 1)
; CHECK-NEXT:   br label %latch.us
; CHECK: latch.us:
; CHECK-NEXT:   br label %loop.us
; CHECK: entry.split.us1:
; CHECK-NEXT:   br label %loop.us2
; CHECK: loop.us2:
; CHECK-NEXT:   call void @use(i8 0)
; CHECK-NEXT:   br label %exit.split.us
; CHECK: exit.split.us:
; CHECK-NEXT:   br label %exit
; CHECK: entry.split:
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   call void @use(i8 0)
; CHECK-NEXT:   br label %latch
; CHECK: latch:
; CHECK-NEXT:   br label %loop
; CHECK: exit:
; CHECK-NEXT:   ret void
define void @switch(i8 %k) {
entry:
  br label %loop
loop:
  call void @use(i8 0)
  switch i8 %k, label %latch [ i8 0, label %zero
                               i8 1, label %exit ]
zero:
  call void @use(i8 1)
  br label %latch
latch:
  br label %loop
exit:
  ret void
}

; CHECK-LABEL: define {{.*}}@select(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br i1 %c, label %entry.split.us, label %entry.split
; CHECK: entry.split.us:
; CHECK-NEXT:   br label %loop.us
; CHECK: loop.us:
; CHECK-NEXT:   br label %0
; CHECK: 0:
; CHECK-NEXT:   br label %1
; CHECK: 1:
; CHECK-NEXT:   %unswitched.select.us = phi i8 [ 1, %0 ]
; CHECK-NEXT:   call void @use(i8 %unswitched.select.us)
; CHECK-NEXT:   br label %loop.us
; CHECK: entry.split:
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   br label %2
; CHECK: 2:
; CHECK-NEXT:   call void @use(i8 2)
; CHECK-NEXT:   br label %loop
define void @select(i1 noundef %c) {
entry:
  br label %loop
loop:
  %v = select i1 %c, i8 1, i8 2
  call void @use(i8 %v)
  br label %loop
}

; CHECK-LABEL: define {{.*}}@part_of_a_condition(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %c.fr = freeze i1 %c
; CHECK-NEXT:   br i1 %c.fr, label %entry.split.us, label %entry.split
; CHECK: entry.split.us:
; CHECK-NEXT:   br label %loop.us
; CHECK: loop.us:
; CHECK-NEXT:   %more.us = call i1 @more()
; CHECK-NEXT:   br label %loop.backedge.us
; CHECK: loop.backedge.us:
; CHECK-NEXT:   br label %loop.us
; CHECK: entry.split:
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   %more = call i1 @more()
; CHECK-NEXT:   %either = or i1 %more, false
; CHECK-NEXT:   br i1 %either, label %loop.backedge, label %else
; CHECK: loop.backedge:
; CHECK-NEXT:   br label %loop
; CHECK: else:
; CHECK-NEXT:   call void @use(i8 1)
; CHECK-NEXT:   br label %loop.backedge
define void @part_of_a_condition(i1 %c) {
entry:
  br label %loop
loop:
  %more = call i1 @more()
  %either = or i1 %more, %c
  br i1 %either, label %loop, label %else
else:
  call void @use(i8 1)
  br label %loop
}

; Only %write changes the flag, so once it is zero it stays so.
; CHECK-LABEL: define {{.*}}@invariant_on_one_path(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %0 = load i8, ptr %p, align 1
; CHECK-NEXT:   %1 = icmp eq i8 %0, 0
; CHECK-NEXT:   br i1 %1, label %entry.split.us, label %entry.split
; CHECK: entry.split.us:
; CHECK-NEXT:   br label %loop.us
; CHECK: loop.us:
; CHECK-NEXT:   br label %latch.us
; CHECK: latch.us:
; CHECK-NEXT:   store volatile i8 1, ptr %q, align 1
; CHECK-NEXT:   br label %loop.us
; CHECK: entry.split:
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   %flag = load i8, ptr %p, align 1
; CHECK-NEXT:   %zero = icmp eq i8 %flag, 0
; CHECK-NEXT:   br i1 %zero, label %latch, label %write
; CHECK: write:
; CHECK-NEXT:   store i8 0, ptr %p, align 1
; CHECK-NEXT:   br label %latch
; CHECK: latch:
; CHECK-NEXT:   store volatile i8 1, ptr %q, align 1
; CHECK-NEXT:   br label %loop, !llvm.loop !0
define void @invariant_on_one_path(ptr noalias %p, ptr %q) {
entry:
  br label %loop
loop:
  %flag = load i8, ptr %p
  %zero = icmp eq i8 %flag, 0
  br i1 %zero, label %latch, label %write
write:
  store i8 0, ptr %p
  br label %latch
latch:
  store volatile i8 1, ptr %q
  br label %loop
}

; One version of the inner loop never comes back to the outer one.
; CHECK-LABEL: define {{.*}}@nested(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label %outer
; CHECK: outer.loopexit:
; CHECK-NEXT:   br label %outer
; CHECK: outer:
; CHECK-NEXT:   %i = load i8, ptr %p, align 1
; CHECK-NEXT:   %c = icmp eq i8 %i, 0
; CHECK-NEXT:   %c.fr = freeze i1 %c
; CHECK-NEXT:   br i1 %c.fr, label %outer.split.us, label %outer.split
; CHECK: outer.split.us:
; CHECK-NEXT:   %i.lcssa = phi i8 [ %i, %outer ]
; CHECK-NEXT:   br label %inner.us
; CHECK: inner.us:
; CHECK-NEXT:   call void @use(i8 %i.lcssa)
; CHECK-NEXT:   br label %inner.backedge.us
; CHECK: inner.backedge.us:
; CHECK-NEXT:   br label %inner.us
; CHECK: outer.split:
; CHECK-NEXT:   br label %inner
; CHECK: inner:
; CHECK-NEXT:   call void @use(i8 %i)
; CHECK-NEXT:   br label %test
; CHECK: inner.backedge:
; CHECK-NEXT:   br label %inner
; CHECK: test:
; CHECK-NEXT:   %more = call i1 @more()
; CHECK-NEXT:   br i1 %more, label %inner.backedge, label %outer.loopexit
define void @nested(ptr %p) {
entry:
  br label %outer
outer:
  %i = load i8, ptr %p
  %c = icmp eq i8 %i, 0
  br label %inner
inner:
  call void @use(i8 %i)
  br i1 %c, label %inner, label %test
test:
  %more = call i1 @more()
  br i1 %more, label %inner, label %outer
}
