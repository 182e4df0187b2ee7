; RUN: opt -passes=sroa -S %s | FileCheck %s
; On a little-endian target, the second byte of an i32 is 8 bits up.
target datalayout = "e-n8:16:32"

; CHECK: [[SHIFTED:%.*]] = lshr i32 %n, 8
; CHECK-NEXT: [[BYTE:%.*]] = trunc i32 [[SHIFTED]] to i8
; CHECK: ret i8 [[BYTE]]
define i8 @second_byte(i32 %n) {
  %p = alloca i32
  store i32 %n, ptr %p
  %second = getelementptr i8, ptr %p, i32 1
  %v = load i8, ptr %second
  ret i8 %v
}
