; RUN: opt -passes=sccp -S %s | FileCheck %s
; Ranges add flags, drop signs and masks, and describe the result.

; CHECK-LABEL: define range(i64 1, 257) i64 @bytes(
; CHECK: %next = add nuw nsw i32 %wide, 1
; CHECK-NEXT: %third = udiv i32 %next, 3
; CHECK-NEXT: %result = zext nneg i32 %next to i64
define i64 @bytes(i8 %byte) {
  %wide = zext i8 %byte to i32
  %masked = and i32 %wide, 255
  %next = add i32 %masked, 1
  %third = sdiv i32 %next, 3
  %result = sext i32 %next to i64
  ret i64 %result
}

; The linker may choose another definition, which could return more.
; CHECK-LABEL: define linkonce_odr i32 @replaceable(
define linkonce_odr i32 @replaceable(i8 %byte) {
  %wide = zext i8 %byte to i32
  ret i32 %wide
}
