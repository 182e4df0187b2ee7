; RUN: opt -passes=correlated-propagation -S %s | FileCheck %s
; Divisions become unsigned, narrower, or no division at all.

; CHECK-LABEL: @narrow(
; CHECK: udiv i8
; CHECK: zext i8
define i32 @narrow(i32 range(i32 0, 200) %x) {
  %r = sdiv i32 %x, 3
  ret i32 %r
}

; CHECK-LABEL: @negative(
; CHECK-NEXT: %x.nonneg = sub i8 0, %x
; CHECK-NEXT: %r1 = urem i8 %x.nonneg, 7
; CHECK-NEXT: %r1.neg = sub i8 0, %r1
define i8 @negative(i8 range(i8 -100, 0) %x) {
  %r = srem i8 %x, 7
  ret i8 %r
}

; -128 / -1 does not fit in 8 bits.
; CHECK-LABEL: @either_sign(
; CHECK: sdiv i16
define i64 @either_sign(i64 range(i64 -128, 128) %x, i64 range(i64 -5, 5) %y) {
  %r = sdiv i64 %x, %y
  ret i64 %r
}

; CHECK-LABEL: @at_most_once(
; CHECK-NEXT: %x.frozen = freeze i8 %x
; CHECK-NEXT: %r.urem = sub nuw i8 %x.frozen, 10
; CHECK-NEXT: %r.cmp = icmp ult i8 %x.frozen, 10
; CHECK-NEXT: %r = select i1 %r.cmp, i8 %x.frozen, i8 %r.urem
; CHECK-NEXT: %q.cmp = icmp uge i8 %x, 10
; CHECK-NEXT: %q = zext i1 %q.cmp to i8
; CHECK-NEXT: %once = sub nuw i8 %x, 9
; CHECK-NEXT: call void @use(i8 %r, i8 %q, i8 %once, i8 1)
; CHECK-NEXT: call void @use(i8 %x, i8 0, i8 %x, i8 0)
define void @at_most_once(i8 range(i8 9, 17) %x) {
  %r = urem i8 %x, 10
  %q = udiv i8 %x, 10
  %once = urem i8 %x, 9
  %one = udiv i8 %x, 9
  call void @use(i8 %r, i8 %q, i8 %once, i8 %one)
  %a = urem i8 %x, 20
  %b = udiv i8 %x, 20
  %c = srem i8 %x, -20
  %d = sdiv i8 %x, -20
  call void @use(i8 %a, i8 %b, i8 %c, i8 %d)
  ret void
}

declare void @use(i8, i8, i8, i8)
