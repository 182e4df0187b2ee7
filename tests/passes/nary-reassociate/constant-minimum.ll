; IRLAB-ONLY: LLVM 22 never finishes this.
; RUN: opt -S -passes=nary-reassociate %s | FileCheck %s
; Regrouping around a minimum of two constants gives the same shape again, and must still end.

; CHECK-LABEL: @smallest(
; CHECK: call i8 @llvm.umin.i8(
; CHECK: ret i8
define i8 @smallest(i8 %x) {
  %constant = call i8 @llvm.smin.i8(i8 -128, i8 0)
  %first = call i8 @llvm.umin.i8(i8 %constant, i8 %x)
  %second = call i8 @llvm.umin.i8(i8 1, i8 %first)
  %third = call i8 @llvm.umin.i8(i8 %second, i8 %x)
  ret i8 %third
}
