; IRLAB-ONLY: LLVM 22 trusts the sign of such a zero.
; RUN: opt -passes=instsimplify -S %s | FileCheck %s
; A zero that goes into an instruction with nsz, or comes out of one, may have either sign.

declare void @use(...)

; CHECK-LABEL: @results(
; CHECK: @use(float %twice, float %sum, i1 %is.negative, float %least, float %chosen)
define void @results(float %x, float %y) {
  %size = call nsz float @llvm.fabs(float %x)
  %twice = call float @llvm.fabs(float %size)
  %sum = fadd float %size, 0.0
  %bits = bitcast float %size to i32
  %is.negative = icmp slt i32 %bits, 0
  %rough = call nsz float @llvm.minimum(float %x, float %y)
  %least = call float @llvm.minimum(float %rough, float %x)
  %is.two = fcmp oeq float %x, 2.0
  %distance = fsub nsz float %x, 2.0
  %chosen = select i1 %is.two, float 0.0, float %distance
  call void (...) @use(float %twice, float %sum, i1 %is.negative, float %least, float %chosen)
  ret void
}

; CHECK-LABEL: @operands(
; CHECK: @use(i1 %is.below, float %size)
define void @operands(float %x) {
  %plus = call float @llvm.fabs(float %x)
  %inverse = fdiv nsz float 1.0, %plus
  %is.below = fcmp olt float %inverse, 0.0
  %one = call nsz float @llvm.copysign(float 1.0, float %plus)
  %size = call float @llvm.fabs(float %one)
  call void (...) @use(i1 %is.below, float %size)
  ret void
}

; CHECK-LABEL: @still_known(
; CHECK: @use(float %size, i1 false)
define void @still_known(float nofpclass(zero) %x, float %y) {
  %size = call nsz float @llvm.fabs(float %x)
  %twice = call float @llvm.fabs(float %size)
  %square = fmul nsz float %y, %y
  %is.below = fcmp olt float %square, 0.0
  call void (...) @use(float %twice, i1 %is.below)
  ret void
}
