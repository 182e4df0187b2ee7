; RUN: opt -passes='instcombine<no-verify-fixpoint>' -S %s | FileCheck %s
; Sums, products, divisions and shifts that take more than one formula.

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

; CHECK-LABEL: @regroup(
; CHECK-NEXT: %b = add nuw i32 %x, %y
; CHECK-NEXT: %r = add nuw i32 %b, 3
; CHECK-NEXT: ret i32 %r
define i32 @regroup(i32 %x, i32 %y) {
  %a = add nuw i32 %x, 1
  %b = add nuw i32 %y, 2
  %r = add nuw i32 %a, %b
  ret i32 %r
}

; CHECK-LABEL: @across_extension(
; CHECK-NEXT: %w = zext i8 %x to i32
; CHECK-NEXT: %r = xor i32 %w, 257
; CHECK-NEXT: ret i32 %r
define i32 @across_extension(i8 %x) {
  %a = xor i8 %x, 1
  %w = zext i8 %a to i32
  %r = xor i32 %w, 256
  ret i32 %r
}

; CHECK-LABEL: @factor(
; CHECK-NEXT: %q1 = add i32 %b, %c
; CHECK-NEXT: %r = mul i32 %a, %q1
; CHECK-NEXT: ret i32 %r
define i32 @factor(i32 %a, i32 %b, i32 %c) {
  %p = mul i32 %a, %b
  %q = mul i32 %c, %a
  %r = add i32 %p, %q
  ret i32 %r
}

; CHECK-LABEL: @negate_tree(
; CHECK-NEXT: %d.neg = sub i32 %b, %a
; CHECK-NEXT: %m.neg = mul i32 %d.neg, %c
; CHECK-NEXT: %s.neg = select i1 %k, i32 %m.neg, i32 -5
; CHECK-NEXT: %t.neg = shl i32 %s.neg, %c
; CHECK-NEXT: ret i32 %t.neg
define i32 @negate_tree(i32 %a, i32 %b, i32 %c, i1 %k) {
  %d = sub i32 %a, %b
  %m = mul i32 %d, %c
  %s = select i1 %k, i32 %m, i32 5
  %t = shl i32 %s, %c
  %r = sub i32 0, %t
  ret i32 %r
}

; CHECK-LABEL: @negated_bit(
; CHECK-NEXT: %1 = shl i32 %x, 28
; CHECK-NEXT: {{%[^ ,)]+}} = ashr i32 %1, 31
; CHECK-NEXT: ret i32 {{%[^ ,)]+}}
define i32 @negated_bit(i32 %x) {
  %s = lshr i32 %x, 3
  %b = and i32 %s, 1
  %r = sub i32 0, %b
  ret i32 %r
}

; CHECK-LABEL: @negative_power(
; CHECK-NEXT: %d.neg = sub i32 %b, %a
; CHECK-NEXT: %r = shl i32 %d.neg, 3
; CHECK-NEXT: ret i32 %r
define i32 @negative_power(i32 %a, i32 %b) {
  %d = sub i32 %a, %b
  %r = mul i32 %d, -8
  ret i32 %r
}

; CHECK-LABEL: @digits(
; CHECK-NEXT: {{%[^ ,)]+}} = urem i32 %x, 60
; CHECK-NEXT: ret i32 {{%[^ ,)]+}}
define i32 @digits(i32 %x) {
  %l = urem i32 %x, 10
  %q = udiv i32 %x, 10
  %h = urem i32 %q, 6
  %m = mul i32 %h, 10
  %r = add i32 %l, %m
  ret i32 %r
}

; CHECK-LABEL: @no_remainder(
; CHECK-NEXT: %q = sdiv i32 %x, 10
; CHECK-NEXT: %1 = mul nsw i32 %q, 6
; CHECK-NEXT: %r = add i32 %1, %x
; CHECK-NEXT: ret i32 %r
define i32 @no_remainder(i32 noundef %x) {
  %l = srem i32 %x, 10
  %q = sdiv i32 %x, 10
  %m = mul i32 %q, 16
  %r = add i32 %m, %l
  ret i32 %r
}

; CHECK-LABEL: @logarithm(
; CHECK-NEXT: %1 = add i32 %n, 2
; CHECK-NEXT: %2 = select i1 %c, i32 %1, i32 3
; CHECK-NEXT: {{%[^ ,)]+}} = lshr i32 %x, %2
; CHECK-NEXT: ret i32 {{%[^ ,)]+}}
define i32 @logarithm(i32 %x, i32 %n, i1 %c) {
  %p = shl i32 4, %n
  %d = select i1 %c, i32 %p, i32 8
  %r = udiv i32 %x, %d
  ret i32 %r
}

; CHECK-LABEL: @divisor_not_zero(
; CHECK-NEXT: %r = sdiv i32 %x, %y
; CHECK-NEXT: ret i32 %r
define i32 @divisor_not_zero(i32 %x, i32 %y, i1 %c) {
  %d = select i1 %c, i32 0, i32 %y
  %r = sdiv i32 %x, %d
  ret i32 %r
}

; CHECK-LABEL: @pointer_difference(
; CHECK-NEXT: %1 = sub nsw i64 %i, %j
; CHECK-NEXT: %gepdiff = shl nsw i64 %1, 2
; CHECK-NEXT: ret i64 %gepdiff
define i64 @pointer_difference(ptr %p, i64 %i, i64 %j) {
  %a = getelementptr inbounds i32, ptr %p, i64 %i
  %b = getelementptr inbounds i32, ptr %p, i64 %j
  %x = ptrtoint ptr %a to i64
  %y = ptrtoint ptr %b to i64
  %r = sub i64 %x, %y
  ret i64 %r
}

; CHECK-LABEL: @over_selects(
; CHECK-NEXT: %r = select i1 %c, i32 %x, i32 %y
; CHECK-NEXT: ret i32 %r
define i32 @over_selects(i1 %c, i32 %x, i32 %y) {
  %a = select i1 %c, i32 %x, i32 0
  %b = select i1 %c, i32 0, i32 %y
  %r = add i32 %a, %b
  ret i32 %r
}

; CHECK-LABEL: @two_shifts(
; CHECK-NEXT: %r = shl i32 %x, 7
; CHECK-NEXT: ret i32 %r
define i32 @two_shifts(i32 %x, i32 %n) {
  %m = sub i32 7, %n
  %a = shl i32 %x, %n
  %r = shl i32 %a, %m
  ret i32 %r
}

; CHECK-LABEL: @needless_mask(
; CHECK-NEXT: %r = shl i32 %x, %n
; CHECK-NEXT: ret i32 %r
define i32 @needless_mask(i32 %x, i32 %n) {
  %m = lshr i32 -1, %n
  %a = and i32 %m, %x
  %r = shl i32 %a, %n
  ret i32 %r
}

; CHECK-LABEL: @shift_into_tree(
; CHECK-NEXT: %a = and i32 %x, 268435455
; CHECK-NEXT: %b = and i32 %y, 268435455
; CHECK-NEXT: %s = select i1 %c, i32 %a, i32 3
; CHECK-NEXT: %o = xor i32 %s, %b
; CHECK-NEXT: ret i32 %o
define i32 @shift_into_tree(i32 %x, i32 %y, i1 %c) {
  %a = shl i32 %x, 4
  %b = shl i32 %y, 4
  %s = select i1 %c, i32 %a, i32 48
  %o = xor i32 %s, %b
  %r = lshr i32 %o, 4
  ret i32 %r
}

; CHECK-LABEL: @carry(
; CHECK-NEXT: %1 = xor i32 %x, -1
; CHECK-NEXT: %add.narrowed.overflow = icmp ugt i32 %y, %1
; CHECK-NEXT: %r = zext i1 %add.narrowed.overflow to i64
; CHECK-NEXT: ret i64 %r
define i64 @carry(i32 %x, i32 %y) {
  %a = zext i32 %x to i64
  %b = zext i32 %y to i64
  %s = add i64 %a, %b
  %r = lshr i64 %s, 32
  ret i64 %r
}

; CHECK-LABEL: @high_field(
; CHECK-NEXT: %m = sub i32 32, %n
; CHECK-NEXT: %1 = shl nsw i32 -1, %m
; CHECK-NEXT: %u = and i32 %1, %x
; CHECK-NEXT: %r = ashr i32 %u, %m
; CHECK-NEXT: ret i32 %r
define i32 @high_field(i32 %x, i32 %n) {
  %m = sub i32 32, %n
  %f = lshr i32 %x, %m
  %u = shl i32 %f, %m
  %r = ashr i32 %u, %m
  ret i32 %r
}

; CHECK-LABEL: @narrow_tree(
; CHECK-NEXT: %s = add i8 %x, %y
; CHECK-NEXT: %m = mul i8 %s, 3
; CHECK-NEXT: ret i8 %m
define i8 @narrow_tree(i8 %x, i8 %y) {
  %a = zext i8 %x to i32
  %b = zext i8 %y to i32
  %s = add i32 %a, %b
  %m = mul i32 %s, 3
  %r = trunc i32 %m to i8
  ret i8 %r
}

; CHECK-LABEL: @wide_tree(
; CHECK-NEXT: %s = lshr i32 %x, 2
; CHECK-NEXT: {{%[^ ,)]+}} = and i32 %s, 63
; CHECK-NEXT: %r = xor i32 {{%[^ ,)]+}}, 5
; CHECK-NEXT: ret i32 %r
define i32 @wide_tree(i32 %x) {
  %t = trunc i32 %x to i8
  %s = lshr i8 %t, 2
  %o = xor i8 %s, 5
  %r = zext i8 %o to i32
  ret i32 %r
}

; CHECK-LABEL: @extended_bit(
; CHECK-NEXT: {{%[^ ,)]+}} = shl i32 %x, 28
; CHECK-NEXT: {{%[^ ,)]+}} = ashr i32 {{%[^ ,)]+}}, 31
; CHECK-NEXT: ret i32 {{%[^ ,)]+}}
define i32 @extended_bit(i32 %x) {
  %b = and i32 %x, 8
  %c = icmp ne i32 %b, 0
  %r = sext i1 %c to i32
  ret i32 %r
}

; CHECK-LABEL: @address_as_integer(
; CHECK-NEXT: %q.idx = shl i64 %i, 2
; CHECK-NEXT: %r = add i64 %a, %q.idx
; CHECK-NEXT: ret i64 %r
define i64 @address_as_integer(i64 %a, i64 %i) {
  %p = inttoptr i64 %a to ptr
  %q = getelementptr i32, ptr %p, i64 %i
  %r = ptrtoint ptr %q to i64
  ret i64 %r
}
