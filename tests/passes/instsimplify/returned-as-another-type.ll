; RUN: opt -passes=instsimplify -S %s | FileCheck %s
; Each i16 is odd, but that says nothing of its high byte.

declare <4 x i8> @as_bytes(<2 x i16> returned)

; CHECK: ret <4 x i1> %set
define <4 x i1> @f(<2 x i16> %v) {
  %odd = or <2 x i16> %v, splat (i16 1)
  %bytes = call <4 x i8> @as_bytes(<2 x i16> %odd)
  %set = icmp ne <4 x i8> %bytes, zeroinitializer
  ret <4 x i1> %set
}
