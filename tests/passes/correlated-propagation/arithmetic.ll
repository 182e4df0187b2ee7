; RUN: opt -passes=correlated-propagation -S %s | FileCheck %s
; Flags, casts, shifts and masks.

; CHECK-LABEL: define range(i64 0, 100) i64 @small(
; CHECK-NEXT: %sum = add nuw nsw i32 %x, 1
; CHECK-NEXT: %half = lshr i32 %sum, 1
; CHECK-NEXT: %byte = trunc nuw nsw i32 %half to i8
; CHECK-NEXT: %real = uitofp nneg i8 %byte to float
; CHECK-NEXT: %long = zext nneg i32 %x to i64
define i64 @small(i32 range(i32 0, 100) %x) {
  %sum = add i32 %x, 1
  %half = ashr i32 %sum, 1
  %masked = and i32 %half, 255
  %byte = trunc i32 %masked to i8
  %real = sitofp i8 %byte to float
  %long = sext i32 %x to i64
  ret i64 %long
}

; CHECK-LABEL: @only_signs(
; CHECK: ret i8 %signs
define i8 @only_signs(i1 %c, i8 %n) {
  %signs = sext i1 %c to i8
  %r = ashr i8 %signs, %n
  ret i8 %r
}

; The sum matters only where it is chosen.
; CHECK-LABEL: @chosen(
; CHECK: %less = sub nuw i8 %x, 10
define i8 @chosen(i8 noundef %x) {
  %less = sub i8 %x, 10
  %c = icmp uge i8 %x, 10
  %r = select i1 %c, i8 %less, i8 %x
  ret i8 %r
}

; Undef may be any value, so it bounds nothing.
; CHECK-LABEL: @maybe_undef(
; CHECK: %r = add i8 %x, 1
define i8 @maybe_undef(i1 %c, i4 %n) {
entry:
  %small = zext i4 %n to i8
  br i1 %c, label %left, label %join
left:
  %other = add i8 %small, 1
  br label %join
join:
  %x = phi i8 [ undef, %entry ], [ %other, %left ]
  %r = add i8 %x, 1
  ret i8 %r
}
