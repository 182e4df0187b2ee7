; RUN: opt -passes=sccp -S %s | FileCheck %s
; A value is constant if it is so on every edge that can be taken, even round a loop.

; CHECK-LABEL: @stays_one(
; CHECK-NOT: reset:
; CHECK: ret i32 1
define i32 @stays_one(i1 %again) {
entry:
  br label %loop
loop:
  %x = phi i32 [ 1, %entry ], [ %y, %latch ]
  %changed = icmp ne i32 %x, 1
  br i1 %changed, label %reset, label %latch
reset:
  br label %latch
latch:
  %y = phi i32 [ 2, %reset ], [ %x, %loop ]
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %y
}

; CHECK-LABEL: @counts(
; CHECK: ret i64 %next
define i64 @counts(i1 %again) {
entry:
  br label %loop
loop:
  %count = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %count, 1
  br i1 %again, label %loop, label %exit
exit:
  ret i64 %next
}

; CHECK-LABEL: @fields(
; CHECK: ret i32 7
define i32 @fields(i32 %x) {
  %half = insertvalue { i32, i32 } poison, i32 7, 0
  %whole = insertvalue { i32, i32 } %half, i32 %x, 1
  %first = extractvalue { i32, i32 } %whole, 0
  ret i32 %first
}
