; RUN: opt -passes=simplifycfg -S %s | FileCheck %s

declare void @work(i32)
declare void @die() noreturn

; A constant branch leaves a dead block and a chain, and the chain becomes one block.
; CHECK-LABEL: @chain(
; CHECK-NEXT: entry:
; CHECK-NEXT:   call void @work(i32 1)
; CHECK-NEXT:   ret void
define void @chain() {
entry:
  br i1 true, label %first, label %never
never:
  call void @work(i32 0)
  br label %second
first:
  call void @work(i32 1)
  br label %second
second:
  ret void
}

; Two returns become one.
; CHECK-LABEL: @returns(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br i1 %c, label %a, label %b
; CHECK:      common.ret:
; CHECK-NEXT:   %common.ret.op = phi i32 [ 1, %a ], [ 2, %b ]
; CHECK-NEXT:   ret i32 %common.ret.op
; CHECK:      a:
; CHECK-NEXT:   call void @work(i32 1)
; CHECK-NEXT:   br label %common.ret
; CHECK:      b:
; CHECK-NEXT:   call void @work(i32 2)
; CHECK-NEXT:   br label %common.ret
define i32 @returns(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  call void @work(i32 1)
  ret i32 1
b:
  call void @work(i32 2)
  ret i32 2
}

; An empty block that a loop's two back edges meet in stays.
; CHECK-LABEL: @latch(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label %head
; CHECK:      head:
; CHECK-NEXT:   call void @work(i32 0)
; CHECK-NEXT:   br i1 %c, label %body, label %latch
; CHECK:      body:
; CHECK-NEXT:   call void @work(i32 1)
; CHECK-NEXT:   br i1 %d, label %latch, label %exit
; CHECK:      latch:
; CHECK-NEXT:   br label %head
; CHECK:      exit:
; CHECK-NEXT:   ret void
define void @latch(i1 %c, i1 %d) {
entry:
  br label %head
head:
  call void @work(i32 0)
  br i1 %c, label %body, label %latch
body:
  call void @work(i32 1)
  br i1 %d, label %latch, label %exit
latch:
  br label %head
exit:
  ret void
}

; %entry needs %hop to give %r another value, but %side can go straight to %join.
; CHECK-LABEL: @partly_bypassed(
; CHECK-NEXT: entry:
; CHECK-NEXT:   switch i32 %k, label %join [
; CHECK-NEXT:     i32 1, label %hop
; CHECK-NEXT:     i32 2, label %side
; CHECK-NEXT:   ]
; CHECK:      side:
; CHECK-NEXT:   call void @work(i32 0)
; CHECK-NEXT:   br label %join
; CHECK:      hop:
; CHECK-NEXT:   br label %join
; CHECK:      join:
; CHECK-NEXT:   %r = phi i32 [ 0, %entry ], [ %k, %side ], [ 1, %hop ]
; CHECK-NEXT:   ret i32 %r
define i32 @partly_bypassed(i32 %k) {
entry:
  switch i32 %k, label %join [ i32 1, label %hop
                               i32 2, label %side ]
side:
  call void @work(i32 0)
  br label %hop
hop:
  %h = phi i32 [ 1, %entry ], [ %k, %side ]
  br label %join
join:
  %r = phi i32 [ 0, %entry ], [ %h, %hop ]
  ret i32 %r
}

; Nothing runs after a call that never returns.
; CHECK-LABEL: @after_noreturn(
; CHECK-NEXT: entry:
; CHECK-NEXT:   call void @die()
; CHECK-NEXT:   unreachable
define i32 @after_noreturn() {
entry:
  call void @die()
  call void @work(i32 1)
  ret i32 0
}

; A branch to unreachable leaves an assumption behind.
; CHECK-LABEL: @assumed(
; CHECK-NEXT: entry:
; CHECK-NEXT:   call void @llvm.assume(i1 %ok)
; CHECK-NEXT:   ret void
define void @assumed(i1 %ok, ptr %p) {
entry:
  br i1 %ok, label %fine, label %bad
bad:
  store i32 1, ptr %p
  unreachable
fine:
  ret void
}

; The edge that would store through null is never taken.
; CHECK-LABEL: @null_edge(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %0 = xor i1 %c, true
; CHECK-NEXT:   call void @llvm.assume(i1 %0)
; CHECK-NEXT:   call void @work(i32 0)
; CHECK-NEXT:   store i32 1, ptr %q, align 4
; CHECK-NEXT:   ret void
define void @null_edge(i1 %c, ptr %q) {
entry:
  br i1 %c, label %join, label %other
other:
  call void @work(i32 0)
  br label %join
join:
  %p = phi ptr [ null, %entry ], [ %q, %other ]
  store i32 1, ptr %p
  ret void
}

; A volatile store may go to address 0.
; CHECK-LABEL: @volatile_null(
; CHECK-NEXT: entry:
; CHECK-NEXT:   store volatile i32 1, ptr null, align 4
; CHECK-NEXT:   ret void
define void @volatile_null() {
entry:
  store volatile i32 1, ptr null
  ret void
}

; In dead code an instruction may use itself.
; CHECK-LABEL: @dead_cycle(
; CHECK-NEXT: entry:
; CHECK-NEXT:   ret i32 0
define i32 @dead_cycle(i1 %c) {
entry:
  ret i32 0
spin:
  %x = add i32 %x, 1
  %again = or i1 %again, %c
  br i1 %again, label %spin, label %out
out:
  ret i32 %x
}

; An indirectbr on a choice of two addresses is a branch.
; CHECK-LABEL: @indirect(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br i1 %c, label %a, label %b
; CHECK:      a:
; CHECK-NEXT:   call void @work(i32 1)
; CHECK-NEXT:   br label %nameless
; CHECK:      b:
; CHECK-NEXT:   call void @work(i32 2)
; CHECK-NEXT:   br label %nameless
; CHECK:      nameless:
; CHECK-NEXT:   ret void
define void @indirect(i1 %c) {
entry:
  %to = select i1 %c, ptr blockaddress(@indirect, %a), ptr blockaddress(@indirect, %b)
  indirectbr ptr %to, [label %a, label %b, label %a, label %nameless]
a:
  call void @work(i32 1)
  br label %nameless
b:
  call void @work(i32 2)
  br label %nameless
nameless:
  ret void
}
