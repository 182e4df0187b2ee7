; RUN: opt -passes=gvn -S %s | FileCheck %s
; Past a test for equality one side can stand for the other, but 0.0 also equals -0.0.

; CHECK-LABEL: @integer(
; CHECK: ret i32 8
; CHECK: ret i32 %x
define i32 @integer(i32 %x) {
  %c = icmp eq i32 %x, 7
  br i1 %c, label %yes, label %no
yes:
  %next = add i32 %x, 1
  ret i32 %next
no:
  ret i32 %x
}

; CHECK-LABEL: @zero(
; CHECK: ret float %x
define float @zero(float %x) {
  %c = fcmp oeq float %x, 0.0
  br i1 %c, label %yes, label %no
yes:
  ret float %x
no:
  ret float 1.0
}
