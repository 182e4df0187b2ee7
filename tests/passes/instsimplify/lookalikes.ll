; RUN: opt -passes=instsimplify -S %s | FileCheck %s
; Each pair differs in one detail, such as a lane of poison, that decides whether a rule holds.

; CHECK-LABEL: @reversed_splat(
; CHECK: ret <3 x i8> %s
define <3 x i8> @reversed_splat(i8 %x) {
  %v = insertelement <3 x i8> poison, i8 %x, i64 0
  %s = shufflevector <3 x i8> %v, <3 x i8> poison, <3 x i32> zeroinitializer
  %r = call <3 x i8> @llvm.vector.reverse(<3 x i8> %s)
  ret <3 x i8> %r
}

; CHECK-LABEL: @reversed_splat_with_poison(
; CHECK: ret <3 x i8> %r
define <3 x i8> @reversed_splat_with_poison(i8 %x) {
  %v = insertelement <3 x i8> poison, i8 %x, i64 0
  %s = shufflevector <3 x i8> %v, <3 x i8> poison, <3 x i32> <i32 0, i32 0, i32 poison>
  %r = call <3 x i8> @llvm.vector.reverse(<3 x i8> %s)
  ret <3 x i8> %r
}

; CHECK-LABEL: @cleared_bit(
; CHECK: ret <2 x i8> %even
define <2 x i8> @cleared_bit(<2 x i8> %x) {
  %bit = and <2 x i8> %x, splat (i8 1)
  %is.even = icmp eq <2 x i8> %bit, zeroinitializer
  %even = and <2 x i8> %x, splat (i8 -2)
  %r = select <2 x i1> %is.even, <2 x i8> %x, <2 x i8> %even
  ret <2 x i8> %r
}

; CHECK-LABEL: @cleared_bit_with_poison(
; CHECK: ret <2 x i8> %r
define <2 x i8> @cleared_bit_with_poison(<2 x i8> %x) {
  %bit = and <2 x i8> %x, splat (i8 1)
  %is.even = icmp eq <2 x i8> %bit, zeroinitializer
  %even = and <2 x i8> %x, <i8 -2, i8 poison>
  %r = select <2 x i1> %is.even, <2 x i8> %x, <2 x i8> %even
  ret <2 x i8> %r
}

; CHECK-LABEL: @equal_to_normal(
; CHECK-NEXT: ret float %x
define float @equal_to_normal(float %x) "denormal-fp-math"="preserve-sign" {
  %same = fcmp oeq float %x, 1.0
  %r = select i1 %same, float 1.0, float %x
  ret float %r
}

; Where subnormals are flushed, 0.0 equals this constant too.
; CHECK-LABEL: @equal_to_subnormal(
; CHECK: ret float %r
define float @equal_to_subnormal(float %x) "denormal-fp-math"="preserve-sign" {
  %same = fcmp oeq float %x, 0x36A0000000000000
  %r = select i1 %same, float 0x36A0000000000000, float %x
  ret float %r
}
