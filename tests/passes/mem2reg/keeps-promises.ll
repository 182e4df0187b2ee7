; RUN: opt -passes=mem2reg -S %s | FileCheck %s
; What a load promised outlives it. Lifetime markers do not.

; CHECK-LABEL: @not_null(
; CHECK-NEXT: [[TEST:%.*]] = icmp ne ptr %p, null
; CHECK-NEXT: call void @llvm.assume(i1 [[TEST]])
; CHECK-NEXT: ret ptr %p
define ptr @not_null(ptr %p) {
  %slot = alloca ptr
  call void @llvm.lifetime.start.p0(ptr %slot)
  store ptr %p, ptr %slot
  %v = load ptr, ptr %slot, !nonnull !{}, !noundef !{}
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret ptr %v
}

; CHECK-LABEL: @never_written(
; CHECK-NEXT: store i1 true, ptr poison
; CHECK-NEXT: ret i32 undef
define i32 @never_written() {
  %slot = alloca i32
  %v = load i32, ptr %slot, !noundef !{}
  ret i32 %v
}
