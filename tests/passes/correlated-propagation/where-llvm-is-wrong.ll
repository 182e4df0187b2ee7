; RUN: opt -passes=correlated-propagation -S %s | FileCheck %s
; IRLAB-ONLY: LLVM 22 returns @second, and gives the result of @clamp a range that undef breaks.

@first = global i8 1
@second = global i8 2

; A pointer that equals the address of @second may still point just past @first.
; CHECK-LABEL: @same_address(
; CHECK: ret ptr %p
define ptr @same_address(ptr %p) {
  %test = icmp eq ptr %p, @second
  br i1 %test, label %equal, label %other
equal:
  ret ptr %p
other:
  ret ptr null
}

; If %x is undef, the test and the arm may see different values.
; CHECK-LABEL: define i8 @clamp(
define i8 @clamp(i8 %x) {
  %low = icmp ult i8 %x, 200
  %r = select i1 %low, i8 200, i8 %x
  ret i8 %r
}
