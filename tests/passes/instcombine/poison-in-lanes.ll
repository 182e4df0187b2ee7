; RUN: opt -passes=instcombine -S %s | FileCheck %s
; IRLAB-ONLY: LLVM makes each of these more poisonous or less defined than it was.

; If lane 0 of %x is poison, doing the `and` in i64 would spoil lane 1 too.
; CHECK-LABEL: @logic_in_wider_lanes(
; CHECK: and <4 x i32>
define <4 x float> @logic_in_wider_lanes(<4 x float> %x, <2 x i64> %y) {
  %a = bitcast <4 x float> %x to <4 x i32>
  %b = bitcast <2 x i64> %y to <4 x i32>
  %both = and <4 x i32> %a, %b
  %r = bitcast <4 x i32> %both to <4 x float>
  ret <4 x float> %r
}

; Lane 1 of %x may be infinite, and the blend passes it through.
; CHECK-LABEL: @flags_on_blended_lanes(
; CHECK-NEXT: = fmul <2 x float> %x, <float 3.000000e+00, float 1.000000e+00>
define <2 x float> @flags_on_blended_lanes(<2 x float> nofpclass(nan) %x) {
  %product = fmul ninf nsz <2 x float> %x, <float 3.0, float 5.0>
  %r = shufflevector <2 x float> %product, <2 x float> %x, <2 x i32> <i32 0, i32 3>
  ret <2 x float> %r
}

; With no lane active, nothing asks that %p is aligned.
; CHECK-LABEL: @misaligned_masked_load(
; CHECK-NEXT: call <2 x i16> @llvm.masked.load
define <2 x i16> @misaligned_masked_load(ptr dereferenceable(4) %p, <2 x i1> %mask) nofree nosync {
  %r = call <2 x i16> @llvm.masked.load(ptr align 2 %p, <2 x i1> %mask, <2 x i16> zeroinitializer)
  ret <2 x i16> %r
}
