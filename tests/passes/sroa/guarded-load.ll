; RUN: opt -passes=sroa -S %s | FileCheck %s
; RUN: opt -passes=sroa -disable-output %s 2>&1 | FileCheck %s --check-prefix=NOTE
; A load through a phi moves above a call that may not return only if it cannot trap.
; IRLAB-ONLY: LLVM 22 loads from %q before @check has had the chance to throw.

declare void @check(ptr) memory(none)

; CHECK-LABEL: @may_trap(
; CHECK: call void @check
; CHECK-NEXT: %v = load i32, ptr %p
; NOTE: The loads through %p stay, though LLVM 22 moves them up
define i32 @may_trap(i1 %c, ptr %q) {
entry:
  %slot = alloca i32
  store i32 1, ptr %slot
  br i1 %c, label %join, label %other
other:
  br label %join
join:
  %p = phi ptr [ %slot, %entry ], [ %q, %other ]
  call void @check(ptr %q)
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @cannot_trap(
; CHECK-NOT: alloca
; CHECK: phi i32 [ 1, %entry ]
define i32 @cannot_trap(i1 %c, ptr dereferenceable(4) align 4 %q) {
entry:
  %slot = alloca i32
  store i32 1, ptr %slot
  br i1 %c, label %join, label %other
other:
  br label %join
join:
  %p = phi ptr [ %slot, %entry ], [ %q, %other ]
  call void @check(ptr %q)
  %v = load i32, ptr %p
  ret i32 %v
}
