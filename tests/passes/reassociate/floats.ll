; RUN: opt -passes=reassociate -S %s | FileCheck %s
; Floats are regrouped only with reassoc and nsz. Moving a minus sign is always exact.

; CHECK-LABEL: @strict(
; CHECK-NEXT: fadd double %x, 1.0
; CHECK-NEXT: fadd double %a, 2.0
define double @strict(double %x) {
  %a = fadd double %x, 1.0
  %b = fadd double %a, 2.0
  ret double %b
}

; CHECK-LABEL: @relaxed(
; CHECK-NEXT: fadd reassoc nsz double %x, 3.0
; CHECK-NEXT: ret
define double @relaxed(double %x) {
  %a = fadd reassoc nsz double %x, 1.0
  %b = fadd reassoc nsz double %a, 2.0
  ret double %b
}

; CHECK-LABEL: @sign(
; CHECK-NEXT: %scaled = fmul double %y, 2.0
; CHECK-NEXT: fsub double %x, %scaled
define double @sign(double %x, double %y) {
  %scaled = fmul double %y, -2.0
  %sum = fadd double %x, %scaled
  ret double %sum
}
