; RUN: opt -passes=aggressive-instcombine -S %s | FileCheck %s
; An expression under a trunc is computed in the narrowest type that the target has and that is enough.

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
declare void @use(i32)

; CHECK-LABEL: @shared_part(
; CHECK-NEXT: %w = zext i8 %x to i16
; CHECK-NEXT: %t = add i16 %w, 15
; CHECK-NEXT: %s = mul i16 %t, %t
; CHECK-NEXT: ret i16 %s
define i16 @shared_part(i8 %x) {
  %w = zext i8 %x to i32
  %t = add nsw i32 %w, 15
  %s = mul i32 %t, %t
  %r = trunc i32 %s to i16
  ret i16 %r
}

; The shift needs nine bits, so the narrowing stops at sixteen.
; CHECK-LABEL: @average(
; CHECK-NEXT: %a = zext i8 %x to i16
; CHECK-NEXT: %b = zext i8 %y to i16
; CHECK-NEXT: %s = add i16 %a, %b
; CHECK-NEXT: %h = lshr i16 %s, 1
; CHECK-NEXT: %r = trunc i16 %h to i8
; CHECK-NEXT: ret i8 %r
define i8 @average(i8 %x, i8 %y) {
  %a = zext i8 %x to i32
  %b = zext i8 %y to i32
  %s = add i32 %a, %b
  %h = lshr i32 %s, 1
  %r = trunc i32 %h to i8
  ret i8 %r
}

; CHECK-LABEL: @signed_average(
; CHECK-NEXT: %a = sext i8 %x to i16
; CHECK-NEXT: %b = sext i8 %y to i16
; CHECK-NEXT: %s = add i16 %a, %b
; CHECK-NEXT: %h = ashr exact i16 %s, 1
; CHECK-NEXT: %r = trunc i16 %h to i8
; CHECK-NEXT: ret i8 %r
define i8 @signed_average(i8 %x, i8 %y) {
  %a = sext i8 %x to i32
  %b = sext i8 %y to i32
  %s = add i32 %a, %b
  %h = ashr exact i32 %s, 1
  %r = trunc i32 %h to i8
  ret i8 %r
}

; CHECK-LABEL: @quotient(
; CHECK-NEXT: %a = zext i8 %x to i16
; CHECK-NEXT: %q = udiv i16 %y, %a
; CHECK-NEXT: %l = shl i16 %a, 3
; CHECK-NEXT: %s = select i1 %c, i16 %q, i16 %l
; CHECK-NEXT: ret i16 %s
define i16 @quotient(i8 %x, i16 %y, i1 %c) {
  %a = zext i8 %x to i64
  %b = zext i16 %y to i64
  %q = udiv i64 %b, %a
  %l = shl i64 %a, 3
  %s = select i1 %c, i64 %q, i64 %l
  %r = trunc i64 %s to i16
  ret i16 %r
}

; CHECK-LABEL: @lanes(
; CHECK-NEXT: %a = zext <2 x i8> %v to <2 x i16>
; CHECK-NEXT: %e = extractelement <2 x i16> %a, i32 1
; CHECK-NEXT: %b = zext i8 %x to i16
; CHECK-NEXT: %s = add i16 %e, %b
; CHECK-NEXT: %i = insertelement <2 x i16> %a, i16 %s, i32 0
; CHECK-NEXT: ret <2 x i16> %i
define <2 x i16> @lanes(<2 x i8> %v, i8 %x) {
  %a = zext <2 x i8> %v to <2 x i32>
  %e = extractelement <2 x i32> %a, i32 1
  %b = zext i8 %x to i32
  %s = add i32 %e, %b
  %i = insertelement <2 x i32> %a, i32 %s, i32 0
  %r = trunc <2 x i32> %i to <2 x i16>
  ret <2 x i16> %r
}

; CHECK-LABEL: @loop(
; CHECK: entry:
; CHECK-NEXT: %w = zext i8 %x to i16
; CHECK-NEXT: br label %loop
; CHECK: loop:
; CHECK-NEXT: %p = phi i16 [ %w, %entry ], [ %n, %loop ]
; CHECK-NEXT: %n = mul i16 %p, 3
; CHECK-NEXT: br i1 %c, label %loop, label %exit
; CHECK: exit:
; CHECK-NEXT: ret i16 %n
define i16 @loop(i8 %x, i1 %c) {
entry:
  %w = zext i8 %x to i32
  br label %loop

loop:
  %p = phi i32 [ %w, %entry ], [ %n, %loop ]
  %n = mul i32 %p, 3
  br i1 %c, label %loop, label %exit

exit:
  %r = trunc i32 %n to i16
  ret i16 %r
}

; CHECK-LABEL: @through_trunc(
; CHECK-NEXT: %w = zext i8 %x to i16
; CHECK-NEXT: %m = mul i16 %w, %w
; CHECK-NEXT: %a = add i16 %m, 1
; CHECK-NEXT: ret i16 %a
define i16 @through_trunc(i8 %x) {
  %w = zext i8 %x to i64
  %m = mul i64 %w, %w
  %t = trunc i64 %m to i32
  %a = add i32 %t, 1
  %r = trunc i32 %a to i16
  ret i16 %r
}

; The sum is needed in full elsewhere.
; CHECK-LABEL: @used_outside(
; CHECK-NEXT: %w = zext i8 %x to i32
; CHECK-NEXT: %t = add i32 %w, 15
; CHECK-NEXT: call void @use(i32 %t)
; CHECK-NEXT: %r = trunc i32 %t to i16
; CHECK-NEXT: ret i16 %r
define i16 @used_outside(i8 %x) {
  %w = zext i8 %x to i32
  %t = add i32 %w, 15
  call void @use(i32 %t)
  %r = trunc i32 %t to i16
  ret i16 %r
}
