; RUN: opt -passes=instcombine -S %s | FileCheck %s
; IRLAB-ONLY: LLVM 22 marks both shifts exact, though an undef amount may differ between its uses.

; CHECK-LABEL: @may_be_undef(
; CHECK:         ashr i8
define i8 @may_be_undef(i8 %x, i8 %y) {
  %up = shl i8 %x, %y
  %down = ashr i8 %up, %y
  ret i8 %down
}

; CHECK-LABEL: @defined(
; CHECK:         ashr exact i8
define i8 @defined(i8 %x, i8 noundef %y) {
  %up = shl i8 %x, %y
  %down = ashr i8 %up, %y
  ret i8 %down
}
