; RUN: opt -passes=instsimplify -S %s | FileCheck %s
; Branches, assumptions and attributes settle comparisons, but only where they are in force.

declare void @use(...)

; CHECK-LABEL: @guarded(
; CHECK: small:
; CHECK-NEXT: @use(i1 true)
; CHECK: join:
; CHECK: @use(i1 %after)
define void @guarded(i32 %x) {
  %test = icmp ult i32 %x, 4
  br i1 %test, label %small, label %join
small:
  %inside = icmp slt i32 %x, 10
  call void (...) @use(i1 %inside)
  br label %join
join:
  %after = icmp slt i32 %x, 10
  call void (...) @use(i1 %after)
  ret void
}

; The first call may never return, so the assumption says nothing above it.
; CHECK-LABEL: @assumed(
; CHECK: @use(i1 %before)
; CHECK: @llvm.assume(i1 %positive)
; CHECK-NEXT: @use(i1 false)
define void @assumed(i32 %x) {
  %before = icmp eq i32 %x, 0
  call void (...) @use(i1 %before)
  %positive = icmp sgt i32 %x, 0
  call void @llvm.assume(i1 %positive)
  %after = icmp eq i32 %x, 0
  call void (...) @use(i1 %after)
  ret void
}

; CHECK-LABEL: @stated(
; CHECK: @use(i1 false, i1 true, i1 false, i1 %may.be.nan)
define void @stated(ptr nonnull %p, i8 range(i8 0, 10) %digit, double %x) {
  %null = icmp eq ptr %p, null
  %fits = icmp ult i8 %digit, 16
  %size = call double @llvm.fabs.f64(double %x)
  %negative = fcmp olt double %size, 0.0
  %may.be.nan = fcmp oge double %size, 0.0
  call void (...) @use(i1 %null, i1 %fits, i1 %negative, i1 %may.be.nan)
  ret void
}
