; RUN: opt -passes=correlated-propagation -S %s | FileCheck %s
; The forms of test from which a range follows. Each is asked something that it settles.

; CHECK-LABEL: @offset_and_both(
; CHECK: ret i1 true
define i1 @offset_and_both(i8 %x, i1 %other) {
  %t = add i8 %x, -10
  %c = icmp ult i8 %t, 5
  %both = select i1 %other, i1 %c, i1 false
  %not = xor i1 %both, true
  br i1 %not, label %no, label %yes
yes:
  %r = icmp ugt i8 %x, 9
  ret i1 %r
no:
  ret i1 false
}

; CHECK-LABEL: @derived(
; CHECK: call void @use(i1 true, i1 true, i1 true, i1 true)
define void @derived(i8 %a, i8 %b, i8 %c, i8 %d) {
  %masked = and i8 %a, -16
  %t1 = icmp eq i8 %masked, 32
  %rest = urem i8 %b, 10
  %t2 = icmp uge i8 %rest, 4
  %shifted = ashr i8 %c, 2
  %t3 = icmp slt i8 %shifted, 3
  %ones = call i8 @llvm.ctpop.i8(i8 %d)
  %t4 = icmp eq i8 %ones, 3
  %x = and i1 %t1, %t2
  %y = and i1 %t3, %t4
  %all = and i1 %x, %y
  br i1 %all, label %yes, label %no
yes:
  %r1 = icmp ult i8 %a, 48
  %r2 = icmp ugt i8 %b, 3
  %r3 = icmp slt i8 %c, 12
  %r4 = icmp ugt i8 %d, 6
  call void @use(i1 %r1, i1 %r2, i1 %r3, i1 %r4)
  ret void
no:
  ret void
}

; CHECK-LABEL: @no_overflow(
; CHECK: ret i1 true
define i1 @no_overflow(i8 %x) {
  %pair = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %x, i8 200)
  %flag = extractvalue { i8, i1 } %pair, 1
  br i1 %flag, label %no, label %yes
yes:
  %r = icmp ult i8 %x, 56
  ret i1 %r
no:
  ret i1 false
}

; CHECK-LABEL: @computed_before(
; CHECK: ret i8 4
define i8 @computed_before(i8 %x) {
  %y = add i8 %x, 1
  switch i8 %x, label %other [ i8 3, label %three ]
three:
  ret i8 %y
other:
  ret i8 0
}

; CHECK-LABEL: @low_bit_and_difference(
; CHECK: call void @use(i1 false, i1 false, i1 true, i1 true)
define void @low_bit_and_difference(i8 %x, i8 %a, i8 %b, i8 noundef range(i8 -99, 99) %v) {
  %difference = sub i8 %a, %b
  %odd = trunc i8 %x to i1
  %differ = icmp ne i8 %a, %b
  %both = and i1 %odd, %differ
  %negative = icmp slt i8 %v, 0
  %minus = sub i8 0, %v
  %magnitude = select i1 %negative, i8 %minus, i8 %v
  %large = icmp ugt i8 %v, 9
  %clamped = select i1 %large, i8 9, i8 %v
  br i1 %both, label %yes, label %no
yes:
  %r1 = icmp eq i8 %x, 0
  %r2 = icmp eq i8 %difference, 0
  %r3 = icmp ule i8 %magnitude, 99
  %r4 = icmp ult i8 %clamped, 10
  call void @use(i1 %r1, i1 %r2, i1 %r3, i1 %r4)
  ret void
no:
  ret void
}

declare void @use(i1, i1, i1, i1)
