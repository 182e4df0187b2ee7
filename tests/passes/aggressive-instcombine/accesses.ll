; RUN: opt -passes=aggressive-instcombine -S %s | FileCheck %s
; Neighbouring bytes are loaded, or stored, at once.

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
declare void @use(i8)

; CHECK-LABEL: @two_bytes(
; CHECK-NEXT: %a = load i16, ptr %p, align 1
; CHECK-NEXT: %1 = zext i16 %a to i32
; CHECK-NEXT: ret i32 %1
define i32 @two_bytes(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  %a = load i8, ptr %p, align 1
  %b = load i8, ptr %q, align 1
  %x = zext i8 %a to i32
  %y = zext i8 %b to i32
  %s = shl i32 %y, 8
  %r = or i32 %x, %s
  ret i32 %r
}

; CHECK-LABEL: @high_byte_first(
; CHECK-NEXT: %a = load i16, ptr %p, align 1
; CHECK-NEXT: %1 = zext i16 %a to i32
; CHECK-NEXT: %2 = shl i32 %1, 8
; CHECK-NEXT: store i8 0, ptr %o, align 1
; CHECK-NEXT: ret i32 %2
define i32 @high_byte_first(ptr %p, ptr noalias %o) {
  %q = getelementptr i8, ptr %p, i64 1
  %b = load i8, ptr %q, align 1
  store i8 0, ptr %o, align 1
  %a = load i8, ptr %p, align 1
  %x = zext i8 %a to i32
  %y = zext i8 %b to i32
  %s = shl i32 %y, 16
  %t = shl i32 %x, 8
  %r = or i32 %s, %t
  ret i32 %r
}

; CHECK-LABEL: @three_pieces(
; CHECK-NEXT: %c = load i32, ptr %p, align 2
; CHECK-NEXT: %1 = zext i32 %c to i64
; CHECK-NEXT: ret i64 %1
define i64 @three_pieces(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 3
  %b = load i8, ptr %q, align 1
  %m = getelementptr i8, ptr %p, i64 2
  %a = load i8, ptr %m, align 1
  %l = getelementptr i8, ptr %p, i64 0
  %c = load i16, ptr %l, align 2
  %x = zext i8 %a to i64
  %y = zext i8 %b to i64
  %z = zext i16 %c to i64
  %s = shl i64 %y, 24
  %t = shl i64 %x, 16
  %o = or i64 %s, %t
  %r = or i64 %o, %z
  ret i64 %r
}

; CHECK-LABEL: @shared_load(
; CHECK-NEXT: %q = getelementptr i8, ptr %p, i64 1
; CHECK-NEXT: %a = load i16, ptr %p, align 1
; CHECK-NEXT: %1 = zext i16 %a to i32
; CHECK-NEXT: %b = load i8, ptr %q, align 1
; CHECK-NEXT: call void @use(i8 %b)
; CHECK-NEXT: ret i32 %1
define i32 @shared_load(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  %a = load i8, ptr %p, align 1
  %b = load i8, ptr %q, align 1
  call void @use(i8 %b)
  %x = zext i8 %a to i32
  %y = zext i8 %b to i32
  %s = shl i32 %y, 8
  %r = or i32 %x, %s
  ret i32 %r
}

; CHECK-LABEL: @written_between(
; CHECK-NEXT: %q = getelementptr i8, ptr %p, i64 1
; CHECK-NEXT: %a = load i8, ptr %p, align 1
; CHECK-NEXT: store i8 0, ptr %o, align 1
; CHECK-NEXT: %b = load i8, ptr %q, align 1
; CHECK-NEXT: %x = zext i8 %a to i32
; CHECK-NEXT: %y = zext i8 %b to i32
; CHECK-NEXT: %s = shl i32 %y, 8
; CHECK-NEXT: %r = or i32 %x, %s
; CHECK-NEXT: ret i32 %r
define i32 @written_between(ptr %p, ptr %o) {
  %q = getelementptr i8, ptr %p, i64 1
  %a = load i8, ptr %p, align 1
  store i8 0, ptr %o, align 1
  %b = load i8, ptr %q, align 1
  %x = zext i8 %a to i32
  %y = zext i8 %b to i32
  %s = shl i32 %y, 8
  %r = or i32 %x, %s
  ret i32 %r
}

; CHECK-LABEL: @other_byte_order(
; CHECK-NEXT: %q = getelementptr i8, ptr %p, i64 1
; CHECK-NEXT: %a = load i8, ptr %p, align 1
; CHECK-NEXT: %b = load i8, ptr %q, align 1
; CHECK-NEXT: %x = zext i8 %a to i32
; CHECK-NEXT: %y = zext i8 %b to i32
; CHECK-NEXT: %s = shl i32 %x, 8
; CHECK-NEXT: %r = or i32 %y, %s
; CHECK-NEXT: ret i32 %r
define i32 @other_byte_order(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  %a = load i8, ptr %p, align 1
  %b = load i8, ptr %q, align 1
  %x = zext i8 %a to i32
  %y = zext i8 %b to i32
  %s = shl i32 %x, 8
  %r = or i32 %y, %s
  ret i32 %r
}

; CHECK-LABEL: @two_stores(
; CHECK-NEXT: %1 = lshr i32 %v, 8
; CHECK-NEXT: %2 = trunc i32 %1 to i16
; CHECK-NEXT: store i16 %2, ptr %p, align 1
; CHECK-NEXT: ret void
define void @two_stores(ptr %p, i32 %v) {
  %l = lshr i32 %v, 8
  %a = trunc i32 %l to i8
  store i8 %a, ptr %p, align 1
  %h = lshr i32 %v, 16
  %b = trunc i32 %h to i8
  %q = getelementptr i8, ptr %p, i64 1
  store i8 %b, ptr %q, align 1
  ret void
}

; CHECK-LABEL: @read_between(
; CHECK-NEXT: %a = trunc i16 %v to i8
; CHECK-NEXT: store i8 %a, ptr %p, align 1
; CHECK-NEXT: %r = load i8, ptr %o, align 1
; CHECK-NEXT: %h = lshr i16 %v, 8
; CHECK-NEXT: %b = trunc i16 %h to i8
; CHECK-NEXT: %q = getelementptr i8, ptr %p, i64 1
; CHECK-NEXT: store i8 %b, ptr %q, align 1
; CHECK-NEXT: ret i8 %r
define i8 @read_between(ptr %p, ptr %o, i16 %v) {
  %a = trunc i16 %v to i8
  store i8 %a, ptr %p, align 1
  %r = load i8, ptr %o, align 1
  %h = lshr i16 %v, 8
  %b = trunc i16 %h to i8
  %q = getelementptr i8, ptr %p, i64 1
  store i8 %b, ptr %q, align 1
  ret i8 %r
}
