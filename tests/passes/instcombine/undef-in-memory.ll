; RUN: opt -passes=instcombine -S %s | FileCheck %s
; IRLAB-ONLY: LLVM deletes a store of undef, and takes `x & -x` of an undef for a single bit.

; CHECK-LABEL: @stores(
; CHECK-NEXT: store i8 undef
; CHECK-NEXT: ret void
define void @stores(ptr %p, ptr %q) {
  store i8 undef, ptr %p
  store i8 poison, ptr %q
  ret void
}

; CHECK-LABEL: @lowest_bit(
; CHECK: add i8 %low, 1
define i8 @lowest_bit(i8 %x) {
  %minus = sub i8 0, %x
  %low = and i8 %minus, %x
  %r = add i8 %low, 1
  ret i8 %r
}
