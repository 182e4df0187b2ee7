; RUN: opt -passes=instsimplify -S %s | FileCheck %s
; The same formula simplifies only where its flags rule out the cases that break it.

declare void @use(...)

; CHECK-LABEL: @integers(
; CHECK: @use(i8 %x, i8 %wrapped, i1 true, i1 %may.wrap)
define void @integers(i8 %x, i8 %y) {
  %exact = mul nsw i8 %x, %y
  %back = sdiv i8 %exact, %y
  %product = mul i8 %x, %y
  %wrapped = sdiv i8 %product, %y
  %next = add nsw i8 %x, 1
  %grows = icmp sgt i8 %next, %x
  %around = add i8 %x, 1
  %may.wrap = icmp sgt i8 %around, %x
  call void (...) @use(i8 %back, i8 %wrapped, i1 %grows, i1 %may.wrap)
  ret void
}

; CHECK-LABEL: @floats(
; CHECK: @use(double %x, double %plus.zero, double %x, double %difference, double 0.000000e+00)
define void @floats(double %x) {
  %minus.zero = fadd double %x, -0.0
  %plus.zero = fadd double %x, 0.0
  %any.zero = fadd nsz double %x, 0.0
  %difference = fsub double %x, %x
  %finite = fsub nnan double %x, %x
  call void (...) @use(double %minus.zero, double %plus.zero, double %any.zero, double %difference, double %finite)
  ret void
}
