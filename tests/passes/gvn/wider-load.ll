; RUN: opt -passes=gvn -S %s | FileCheck %s
; IRLAB-ONLY: LLVM takes the byte from the wider load, which another byte may have made poison.

; CHECK-LABEL: @maybe_poison(
; CHECK: %byte = load i8
define i8 @maybe_poison(ptr %p, ptr noalias %q) {
  %word = load i32, ptr %p
  store i32 %word, ptr %q
  %byte = load i8, ptr %p
  ret i8 %byte
}

; CHECK-LABEL: @defined(
; CHECK: trunc i32 %word to i8
define i8 @defined(ptr %p, ptr noalias %q) {
  %word = load i32, ptr %p, !noundef !{}
  store i32 %word, ptr %q
  %byte = load i8, ptr %p
  ret i8 %byte
}
