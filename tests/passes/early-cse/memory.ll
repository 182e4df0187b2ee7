; RUN: opt -passes=early-cse -S %s | FileCheck %s --check-prefixes=CHECK,PLAIN
; RUN: opt -passes='early-cse<memssa>' -S %s | FileCheck %s --check-prefixes=CHECK,ALIASES

; CHECK-LABEL: @overwritten(
; CHECK-NEXT: store i32 2, ptr %p
; CHECK-NEXT: ret i32 2
define i32 @overwritten(ptr %p) {
  store i32 1, ptr %p
  store i32 2, ptr %p
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @other_store(
; PLAIN: ret i32 %v
; ALIASES: ret i32 1
define i32 @other_store(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %v = load i32, ptr %p
  ret i32 %v
}
