; RUN: opt -passes=reassociate -S %s | FileCheck %s
; Constants fold across an expression, and opposite terms cancel.

; CHECK-LABEL: @sum(
; CHECK-NEXT: %b = add i32 %x, 10
; CHECK-NEXT: %c = add i32 %b, %y
; CHECK-NEXT: ret i32 %c
define i32 @sum(i32 %x, i32 %y) {
  %a = add nsw i32 %x, 4
  %b = add nsw i32 %a, %y
  %c = add nsw i32 %b, 6
  ret i32 %c
}

; CHECK-LABEL: @cancel(
; CHECK-NEXT: ret i32 %y
define i32 @cancel(i32 %x, i32 %y) {
  %a = add i32 %x, %y
  %b = add i32 %a, 5
  %c = add i32 %x, 5
  %d = sub i32 %b, %c
  ret i32 %d
}

; No order of unsigned terms overflows if one order does not.
; CHECK-LABEL: @unsigned(
; CHECK-NEXT: add nuw i32 %x, 4
; CHECK-NEXT: add nuw i32
define i32 @unsigned(i32 %x, i32 %y) {
  %a = add nuw i32 %x, %y
  %b = add nuw i32 %a, 4
  ret i32 %b
}
