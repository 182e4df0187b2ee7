; RUN: opt -passes=instsimplify -S %s | FileCheck %s
; Intrinsics fold on constants, and have identities of their own.

declare void @use(...)

; CHECK-LABEL: @constants(
; CHECK-NEXT: @use(i8 127, i16 13330, { i8, i1 } { i8 44, i1 true }, double 2.000000e+00, double -3.000000e+00, i8 -1, i8 6)
define void @constants() {
  %clamped = call i8 @llvm.sadd.sat.i8(i8 100, i8 100)
  %swapped = call i16 @llvm.bswap.i16(i16 4660)
  %checked = call { i8, i1 } @llvm.umul.with.overflow.i8(i8 100, i8 3)
  %even = call double @llvm.rint.f64(double 2.5)
  %away = call double @llvm.round.f64(double -2.5)
  %large = call i8 @llvm.fptoui.sat.i8.f64(double 1.0e9)
  %total = call i8 @llvm.vector.reduce.add.v3i8(<3 x i8> <i8 1, i8 2, i8 3>)
  call void (...) @use(i8 %clamped, i16 %swapped, { i8, i1 } %checked, double %even, double %away, i8 %large, i8 %total)
  ret void
}

; CHECK-LABEL: @clamp(
; CHECK: ret i8 %small
define i8 @clamp(i8 %x) {
  %small = and i8 %x, 15
  %clamped = call i8 @llvm.umin.i8(i8 %small, i8 20)
  ret i8 %clamped
}

; CHECK-LABEL: @rounding_mode(
; CHECK: @use(double %x, double %down)
define void @rounding_mode(double %x) strictfp {
  %up = call double @llvm.experimental.constrained.fadd.f64(double %x, double -0.0, metadata !"round.upward", metadata !"fpexcept.ignore") strictfp
  %down = call double @llvm.experimental.constrained.fadd.f64(double %x, double -0.0, metadata !"round.downward", metadata !"fpexcept.ignore") strictfp
  call void (...) @use(double %up, double %down) strictfp
  ret void
}
