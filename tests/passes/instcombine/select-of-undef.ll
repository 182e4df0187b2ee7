; RUN: opt -passes=instcombine -S %s | FileCheck %s
; If %x is undef, the select may be positive, so the difference may overflow.

; CHECK: %difference = sub i8 -128, %chosen
define i8 @tested_arm(i8 %x, ptr %p) {
  %low = icmp slt i8 %x, 1
  %chosen = select i1 %low, i8 %x, i8 -1
  store i8 %chosen, ptr %p
  %difference = sub i8 -128, %chosen
  ret i8 %difference
}
