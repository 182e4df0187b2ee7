; RUN: opt -passes='instcombine<no-verify-fixpoint>' -S %s | FileCheck %s
; Conditions that merge, and logic that turns out to be one operation.

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

; CHECK-LABEL: @range(
; CHECK-NEXT: %1 = add i32 %x, -5
; CHECK-NEXT: %r = icmp ult i32 %1, 5
; CHECK-NEXT: ret i1 %r
define i1 @range(i32 %x) {
  %a = icmp sgt i32 %x, 4
  %b = icmp slt i32 %x, 10
  %r = select i1 %a, i1 %b, i1 false
  ret i1 %r
}

; CHECK-LABEL: @one_bit_apart(
; CHECK-NEXT: %1 = and i8 %x, -33
; CHECK-NEXT: %r = icmp eq i8 %1, 65
; CHECK-NEXT: ret i1 %r
define i1 @one_bit_apart(i8 %x) {
  %a = icmp eq i8 %x, 65
  %b = icmp eq i8 %x, 97
  %r = or i1 %a, %b
  ret i1 %r
}

; CHECK-LABEL: @same_operands(
; CHECK-NEXT: %r = icmp ule i32 %x, %y
; CHECK-NEXT: ret i1 %r
define i1 @same_operands(i32 %x, i32 %y) {
  %a = icmp ult i32 %x, %y
  %b = icmp eq i32 %x, %y
  %r = or i1 %a, %b
  ret i1 %r
}

; CHECK-LABEL: @masks(
; CHECK-NEXT: %1 = and i32 %x, 15
; CHECK-NEXT: %r = icmp eq i32 %1, 5
; CHECK-NEXT: ret i1 %r
define i1 @masks(i32 %x) {
  %p = and i32 %x, 12
  %a = icmp eq i32 %p, 4
  %q = and i32 %x, 3
  %b = icmp eq i32 %q, 1
  %r = and i1 %a, %b
  ret i1 %r
}

; CHECK-LABEL: @variable_masks(
; CHECK-NEXT: %1 = or i32 %m, %n
; CHECK-NEXT: %2 = and i32 %x, %1
; CHECK-NEXT: %r = icmp eq i32 %2, 0
; CHECK-NEXT: ret i1 %r
define i1 @variable_masks(i32 %x, i32 %m, i32 %n) {
  %p = and i32 %x, %m
  %a = icmp eq i32 %p, 0
  %q = and i32 %x, %n
  %b = icmp eq i32 %q, 0
  %r = and i1 %a, %b
  ret i1 %r
}

; CHECK-LABEL: @both_zero(
; CHECK-NEXT: %1 = or i32 %x, %y
; CHECK-NEXT: %r = icmp eq i32 %1, 0
; CHECK-NEXT: ret i1 %r
define i1 @both_zero(i32 %x, i32 %y) {
  %a = icmp eq i32 %x, 0
  %b = icmp eq i32 %y, 0
  %r = and i1 %a, %b
  ret i1 %r
}

; CHECK-LABEL: @parts(
; CHECK-NEXT: %r = icmp eq i16 %x, %y
; CHECK-NEXT: ret i1 %r
define i1 @parts(i16 %x, i16 %y) {
  %xl = trunc i16 %x to i8
  %yl = trunc i16 %y to i8
  %xs = lshr i16 %x, 8
  %ys = lshr i16 %y, 8
  %xh = trunc i16 %xs to i8
  %yh = trunc i16 %ys to i8
  %a = icmp eq i8 %xl, %yl
  %b = icmp eq i8 %xh, %yh
  %r = and i1 %a, %b
  ret i1 %r
}

; CHECK-LABEL: @exclusive(
; CHECK-NEXT: %1 = add i32 %x, -5
; CHECK-NEXT: %r = icmp ult i32 %1, 5
; CHECK-NEXT: ret i1 %r
define i1 @exclusive(i32 %x) {
  %a = icmp sgt i32 %x, 4
  %b = icmp sgt i32 %x, 9
  %r = xor i1 %a, %b
  ret i1 %r
}

; CHECK-LABEL: @byte_swap(
; CHECK-NEXT: %r = call i32 @llvm.bswap.i32(i32 %x)
; CHECK-NEXT: ret i32 %r
define i32 @byte_swap(i32 %x) {
  %a = shl i32 %x, 24
  %s = shl i32 %x, 8
  %b = and i32 %s, 16711680
  %t = lshr i32 %x, 8
  %c = and i32 %t, 65280
  %d = lshr i32 %x, 24
  %o = or i32 %a, %b
  %p = or i32 %o, %c
  %r = or i32 %p, %d
  ret i32 %r
}

; CHECK-LABEL: @rotate(
; CHECK-NEXT: %r = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 %n)
; CHECK-NEXT: ret i32 %r
define i32 @rotate(i32 %x, i32 %n) {
  %l = and i32 %n, 31
  %m = sub i32 0, %n
  %k = and i32 %m, 31
  %a = shl i32 %x, %l
  %b = lshr i32 %x, %k
  %r = or i32 %a, %b
  ret i32 %r
}

; CHECK-LABEL: @merge_by_condition(
; CHECK-NEXT: %r = select i1 %c, i32 %x, i32 %y
; CHECK-NEXT: ret i32 %r
define i32 @merge_by_condition(i1 %c, i32 %x, i32 %y) {
  %m = sext i1 %c to i32
  %n = xor i32 %m, -1
  %a = and i32 %m, %x
  %b = and i32 %n, %y
  %r = or i32 %a, %b
  ret i32 %r
}

; Both comparisons are inverted, once.
; CHECK-LABEL: @de_morgan(
; CHECK: entry:
; CHECK-NEXT: %c = icmp ne i32 %a, %b
; CHECK-NEXT: %d = icmp ne i32 %x, %y
; CHECK-NEXT: %s.not = select i1 %c, i1 true, i1 %d
; CHECK-NEXT: br i1 %s.not, label %yes, label %no
; CHECK: yes:
; CHECK-NEXT: ret i32 1
; CHECK: no:
; CHECK-NEXT: ret i32 2
define i32 @de_morgan(i32 %a, i32 %b, i32 %x, i32 %y) {
entry:
  %c = icmp eq i32 %a, %b
  %d = icmp eq i32 %x, %y
  %s = select i1 %c, i1 %d, i1 false
  %n = xor i1 %s, true
  br i1 %n, label %yes, label %no

yes:
  ret i32 1

no:
  ret i32 2
}

; CHECK-LABEL: @packed_lanes(
; CHECK-NEXT: %c = icmp sgt <16 x i8> %v, splat (i8 -1)
; CHECK-NEXT: {{%[^ ,)]+}} = bitcast <16 x i1> %c to i16
; CHECK-NEXT: ret i16 {{%[^ ,)]+}}
define i16 @packed_lanes(<16 x i8> %v) {
  %c = icmp slt <16 x i8> %v, zeroinitializer
  %b = bitcast <16 x i1> %c to i16
  %r = xor i16 %b, -1
  ret i16 %r
}

; CHECK-LABEL: @other_operand(
; CHECK-NEXT: %1 = or i32 %x, %z
; CHECK-NEXT: %r = or i32 %1, %y
; CHECK-NEXT: ret i32 %r
define i32 @other_operand(i32 %x, i32 %y, i32 %z) {
  %a = xor i32 %x, %y
  %b = or i32 %a, %z
  %r = or i32 %b, %y
  ret i32 %r
}
