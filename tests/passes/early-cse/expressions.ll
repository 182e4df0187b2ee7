; RUN: opt -passes=early-cse -S %s | FileCheck %s
; The order of operands does not matter, and only the flags that both had remain.

; CHECK-LABEL: @turned(
; CHECK-NEXT: %a = add i32 %x, %y
; CHECK-NEXT: %c = mul i32 %a, %a
define i32 @turned(i32 %x, i32 %y) {
  %a = add nsw i32 %x, %y
  %b = add i32 %y, %x
  %c = mul i32 %a, %b
  ret i32 %c
}

; Neither arm of a branch dominates the other.
; CHECK-LABEL: @siblings(
; CHECK: ret i32 %a
; CHECK: ret i32 %b
define i32 @siblings(i1 %c, i32 %x) {
  br i1 %c, label %left, label %right
left:
  %a = mul i32 %x, %x
  ret i32 %a
right:
  %b = mul i32 %x, %x
  ret i32 %b
}
