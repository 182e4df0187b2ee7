; RUN: opt -passes='instcombine<no-verify-fixpoint>' -S %s | FileCheck %s
; Selects that are one operation, or that share work between their arms.

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
declare void @use(i32)

; CHECK-LABEL: @same_operation(
; CHECK-NEXT: %r.v = select i1 %c, i32 %y, i32 %z
; CHECK-NEXT: %r = add nsw i32 %x, %r.v
; CHECK-NEXT: ret i32 %r
define i32 @same_operation(i1 %c, i32 %x, i32 %y, i32 %z) {
  %a = add nsw i32 %x, %y
  %b = add nsw i32 %z, %x
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

; CHECK-LABEL: @same_comparison(
; CHECK-NEXT: %r.v = select i1 %c, i32 %y, i32 %z
; CHECK-NEXT: %r = icmp slt i32 %x, %r.v
; CHECK-NEXT: ret i1 %r
define i1 @same_comparison(i1 %c, i32 %x, i32 %y, i32 %z) {
  %a = icmp slt i32 %x, %y
  %b = icmp sgt i32 %z, %x
  %r = select i1 %c, i1 %a, i1 %b
  ret i1 %r
}

; CHECK-LABEL: @address_or_base(
; CHECK-NEXT: %r.idx = select i1 %c, i64 %i, i64 0
; CHECK-NEXT: %r = getelementptr i32, ptr %p, i64 %r.idx
; CHECK-NEXT: ret ptr %r
define ptr @address_or_base(i1 %c, ptr %p, i64 %i) {
  %a = getelementptr i32, ptr %p, i64 %i
  %r = select i1 %c, ptr %a, ptr %p
  ret ptr %r
}

; CHECK-LABEL: @zero_stays_zero(
; CHECK-NEXT: %y.fr = freeze i32 %y
; CHECK-NEXT: %m = mul i32 %x, %y.fr
; CHECK-NEXT: ret i32 %m
define i32 @zero_stays_zero(i32 %x, i32 %y) {
  %c = icmp eq i32 %x, 0
  %m = mul i32 %x, %y
  %r = select i1 %c, i32 0, i32 %m
  ret i32 %r
}

; CHECK-LABEL: @count_of_zero(
; CHECK-NEXT: %n = call range(i32 0, 33) i32 @llvm.ctlz.i32(i32 %x, i1 false)
; CHECK-NEXT: ret i32 %n
define i32 @count_of_zero(i32 %x) {
  %c = icmp eq i32 %x, 0
  %n = call i32 @llvm.ctlz.i32(i32 %x, i1 true)
  %r = select i1 %c, i32 32, i32 %n
  ret i32 %r
}

; CHECK-LABEL: @moved_bit(
; CHECK-NEXT: {{%[^ ,)]+}} = lshr i32 %x, 2
; CHECK-NEXT: {{%[^ ,)]+}} = and i32 {{%[^ ,)]+}}, 1
; CHECK-NEXT: %r = or i32 %y, {{%[^ ,)]+}}
; CHECK-NEXT: ret i32 %r
define i32 @moved_bit(i32 %x, i32 %y) {
  %b = and i32 %x, 4
  %c = icmp eq i32 %b, 0
  %o = or i32 %y, 1
  %r = select i1 %c, i32 %y, i32 %o
  ret i32 %r
}

; CHECK-LABEL: @operation_on_maximum(
; CHECK-NEXT: %1 = call i32 @llvm.smax.i32(i32 %x, i32 4)
; CHECK-NEXT: %r = add nuw i32 %1, 1
; CHECK-NEXT: ret i32 %r
define i32 @operation_on_maximum(i32 %x) {
  %c = icmp sgt i32 %x, 4
  %a = add i32 %x, 1
  %r = select i1 %c, i32 %a, i32 5
  ret i32 %r
}

; CHECK-LABEL: @last_row(
; CHECK-NEXT: %l = add nsw i32 %height, -1
; CHECK-NEXT: call void @use(i32 %l)
; CHECK-NEXT: %r = call i32 @llvm.smin.i32(i32 %row, i32 %l)
; CHECK-NEXT: ret i32 %r
define i32 @last_row(i32 %row, i32 %height) {
  %c = icmp slt i32 %row, %height
  %l = add nsw i32 %height, -1
  call void @use(i32 %l)
  %r = select i1 %c, i32 %row, i32 %l
  ret i32 %r
}

; CHECK-LABEL: @saturating_cast(
; CHECK-NEXT: {{%[^ ,)]+}} = call i64 @llvm.smax.i64(i64 %x, i64 -2147483648)
; CHECK-NEXT: {{%[^ ,)]+}} = call i64 @llvm.smin.i64(i64 {{%[^ ,)]+}}, i64 2147483647)
; CHECK-NEXT: %r = trunc nsw i64 {{%[^ ,)]+}} to i32
; CHECK-NEXT: ret i32 %r
define i32 @saturating_cast(i64 %x) {
  %c = icmp sgt i64 %x, 2147483647
  %d = icmp slt i64 %x, -2147483648
  %t = trunc i64 %x to i32
  %s = select i1 %d, i32 -2147483648, i32 %t
  %r = select i1 %c, i32 2147483647, i32 %s
  ret i32 %r
}

; CHECK-LABEL: @known_in_arm(
; CHECK-NEXT: %c = icmp eq i32 %x, 3
; CHECK-NEXT: %m = mul i32 %y, 3
; CHECK-NEXT: %r = select i1 %c, i32 %m, i32 %z
; CHECK-NEXT: ret i32 %r
define i32 @known_in_arm(i32 %x, i32 %y, i32 %z) {
  %c = icmp eq i32 %x, 3
  %m = mul i32 %x, %y
  %r = select i1 %c, i32 %m, i32 %z
  ret i32 %r
}

; CHECK-LABEL: @nested(
; CHECK-NEXT: %1 = select i1 %a, i1 %b, i1 false
; CHECK-NEXT: %r = select i1 %1, i32 %x, i32 %y
; CHECK-NEXT: ret i32 %r
define i32 @nested(i1 %a, i1 %b, i32 %x, i32 %y) {
  %i = select i1 %b, i32 %x, i32 %y
  %r = select i1 %a, i32 %i, i32 %y
  ret i32 %r
}

; CHECK-LABEL: @shared_condition(
; CHECK-NEXT: {{%[^ ,)]+}} = select i1 %b, i32 %x, i32 %y
; CHECK-NEXT: %r = select i1 %a, i32 {{%[^ ,)]+}}, i32 %z
; CHECK-NEXT: ret i32 %r
define i32 @shared_condition(i1 %a, i1 %b, i32 %x, i32 %y, i32 %z) {
  %c = select i1 %a, i1 %b, i1 false
  %i = select i1 %a, i32 %y, i32 %z
  %r = select i1 %c, i32 %x, i32 %i
  ret i32 %r
}

; CHECK-LABEL: @next_power(
; CHECK-NEXT: %d = add i32 %x, -1
; CHECK-NEXT: %z = call range(i32 0, 33) i32 @llvm.ctlz.i32(i32 %d, i1 false)
; CHECK-NEXT: %1 = sub nsw i32 0, %z
; CHECK-NEXT: %2 = and i32 %1, 31
; CHECK-NEXT: %r = shl nuw i32 1, %2
; CHECK-NEXT: ret i32 %r
define i32 @next_power(i32 %x) {
  %d = add i32 %x, -1
  %z = call i32 @llvm.ctlz.i32(i32 %d, i1 false)
  %n = sub i32 32, %z
  %p = shl i32 1, %n
  %c = icmp ugt i32 %x, 1
  %r = select i1 %c, i32 %p, i32 1
  ret i32 %r
}

; CHECK-LABEL: @distance(
; CHECK-NEXT: %a = sub nsw i32 %x, %y
; CHECK-NEXT: %r = call i32 @llvm.abs.i32(i32 %a, i1 true)
; CHECK-NEXT: ret i32 %r
define i32 @distance(i32 %x, i32 %y) {
  %c = icmp sgt i32 %x, %y
  %a = sub nsw i32 %x, %y
  %b = sub nsw i32 %y, %x
  %r = select i1 %c, i32 %a, i32 %b
  ret i32 %r
}

; CHECK-LABEL: @after_branch(
; CHECK: entry:
; CHECK-NEXT: br i1 %c, label %then, label %join
; CHECK: then:
; CHECK-NEXT: call void @use(i32 0)
; CHECK-NEXT: br label %join
; CHECK: join:
; CHECK-NEXT: %r = phi i32 [ %x, %then ], [ %y, %entry ]
; CHECK-NEXT: ret i32 %r
define i32 @after_branch(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %then, label %join

then:
  call void @use(i32 0)
  br label %join

join:
  %r = select i1 %c, i32 %x, i32 %y
  ret i32 %r
}
