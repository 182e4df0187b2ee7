; RUN: opt -passes=dce -S %s | FileCheck %s
; A dead instruction takes with it whatever only it needed, but not a cycle of uses.

; CHECK-LABEL: @chain(
; CHECK-NEXT: ret i32 %a
define i32 @chain(i32 %a, ptr %p) {
  %loaded = load i32, ptr %p
  %quotient = sdiv i32 %a, %loaded
  %sum = add i32 %quotient, %quotient
  ret i32 %a
}

; CHECK-LABEL: @cycle(
; CHECK: %count = phi
; CHECK-NEXT: %next = add
define void @cycle(i1 %again) {
entry:
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %count, 1
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
