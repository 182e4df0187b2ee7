; RUN: opt -passes=reassociate -S %s | FileCheck %s
; Common factors come out, powers are built by squaring, and masks of one value merge.

; CHECK-LABEL: @common(
; CHECK-NEXT: %reass.add = add i32 %c, %b
; CHECK-NEXT: %reass.mul = mul i32 %reass.add, %a
; CHECK-NEXT: ret i32 %reass.mul
define i32 @common(i32 %a, i32 %b, i32 %c) {
  %ab = mul i32 %a, %b
  %ac = mul i32 %c, %a
  %sum = add i32 %ab, %ac
  ret i32 %sum
}

; CHECK-LABEL: @fourth_power(
; CHECK-NEXT: %[[SQUARE:.*]] = mul i32 %x, %x
; CHECK-NEXT: %[[FOURTH:.*]] = mul i32 %[[SQUARE]], %[[SQUARE]]
; CHECK-NEXT: ret i32 %[[FOURTH]]
define i32 @fourth_power(i32 %x) {
  %second = mul i32 %x, %x
  %third = mul i32 %second, %x
  %fourth = mul i32 %third, %x
  ret i32 %fourth
}

; CHECK-LABEL: @masks(
; CHECK-NEXT: %and.ra = and i8 %x, 6
; CHECK-NEXT: ret i8 %and.ra
define i8 @masks(i8 %x) {
  %a = and i8 %x, 3
  %b = and i8 %x, 5
  %c = xor i8 %a, %b
  ret i8 %c
}
