; RUN: opt -passes=aggressive-instcombine -S %s | FileCheck %s
; Short calls of the C library are spelled out.

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
@flag = constant [3 x i8] c"-h\00"
@long = constant [5 x i8] c"help\00"
@marks = constant [3 x i8] c"aba"
declare i32 @strcmp(ptr, ptr)
declare i32 @strncmp(ptr, ptr, i64)
declare ptr @memchr(ptr, i32, i64)
declare double @sqrt(double)

; CHECK-LABEL: @short_string(
; CHECK: entry:
; CHECK-NEXT: br label %sub_0
; CHECK: sub_0:
; CHECK-NEXT: %0 = load i8, ptr %s, align 1
; CHECK-NEXT: %1 = zext i8 %0 to i32
; CHECK-NEXT: %2 = sub i32 %1, 45
; CHECK-NEXT: %3 = icmp ne i32 %2, 0
; CHECK-NEXT: br i1 %3, label %ne, label %sub_1
; CHECK: sub_1:
; CHECK-NEXT: %4 = getelementptr inbounds i8, ptr %s, i64 1
; CHECK-NEXT: %5 = load i8, ptr %4, align 1
; CHECK-NEXT: %6 = zext i8 %5 to i32
; CHECK-NEXT: %7 = sub i32 %6, 104
; CHECK-NEXT: %8 = icmp ne i32 %7, 0
; CHECK-NEXT: br i1 %8, label %ne, label %sub_2
; CHECK: sub_2:
; CHECK-NEXT: %9 = getelementptr inbounds i8, ptr %s, i64 2
; CHECK-NEXT: %10 = load i8, ptr %9, align 1
; CHECK-NEXT: %11 = zext i8 %10 to i32
; CHECK-NEXT: br label %ne
; CHECK: ne:
; CHECK-NEXT: %12 = phi i32 [ %2, %sub_0 ], [ %7, %sub_1 ], [ %11, %sub_2 ]
; CHECK-NEXT: br label %entry.tail
; CHECK: entry.tail:
; CHECK-NEXT: %r = icmp eq i32 %12, 0
; CHECK-NEXT: ret i1 %r
define i1 @short_string(ptr %s) {
entry:
  %c = call i32 @strcmp(ptr %s, ptr @flag)
  %r = icmp eq i32 %c, 0
  ret i1 %r
}

; CHECK-LABEL: @prefix(
; CHECK: entry:
; CHECK-NEXT: br label %sub_0
; CHECK: sub_0:
; CHECK-NEXT: %0 = load i8, ptr %s, align 1
; CHECK-NEXT: %1 = zext i8 %0 to i32
; CHECK-NEXT: %2 = sub i32 104, %1
; CHECK-NEXT: %3 = icmp ne i32 %2, 0
; CHECK-NEXT: br i1 %3, label %ne, label %sub_1
; CHECK: sub_1:
; CHECK-NEXT: %4 = getelementptr inbounds i8, ptr %s, i64 1
; CHECK-NEXT: %5 = load i8, ptr %4, align 1
; CHECK-NEXT: %6 = zext i8 %5 to i32
; CHECK-NEXT: %7 = sub i32 101, %6
; CHECK-NEXT: br label %ne
; CHECK: ne:
; CHECK-NEXT: %8 = phi i32 [ %2, %sub_0 ], [ %7, %sub_1 ]
; CHECK-NEXT: br label %entry.tail
; CHECK: entry.tail:
; CHECK-NEXT: %r = icmp slt i32 %8, 0
; CHECK-NEXT: ret i1 %r
define i1 @prefix(ptr %s) {
entry:
  %c = call i32 @strncmp(ptr @long, ptr %s, i64 2)
  %r = icmp slt i32 %c, 0
  ret i1 %r
}

; CHECK-LABEL: @long_string(
; CHECK: entry:
; CHECK-NEXT: %c = call i32 @strcmp(ptr %s, ptr @long)
; CHECK-NEXT: %r = icmp eq i32 %c, 0
; CHECK-NEXT: ret i1 %r
define i1 @long_string(ptr %s) {
entry:
  %c = call i32 @strcmp(ptr %s, ptr @long)
  %r = icmp eq i32 %c, 0
  ret i1 %r
}

; CHECK-LABEL: @for_size(
; CHECK: entry:
; CHECK-NEXT: br label %sub_0
; CHECK: sub_0:
; CHECK-NEXT: %0 = load i8, ptr %s, align 1
; CHECK-NEXT: %1 = zext i8 %0 to i32
; CHECK-NEXT: %2 = sub i32 %1, 45
; CHECK-NEXT: %3 = icmp ne i32 %2, 0
; CHECK-NEXT: br i1 %3, label %ne, label %sub_1
; CHECK: sub_1:
; CHECK-NEXT: %4 = getelementptr inbounds i8, ptr %s, i64 1
; CHECK-NEXT: %5 = load i8, ptr %4, align 1
; CHECK-NEXT: %6 = zext i8 %5 to i32
; CHECK-NEXT: %7 = sub i32 %6, 104
; CHECK-NEXT: %8 = icmp ne i32 %7, 0
; CHECK-NEXT: br i1 %8, label %ne, label %sub_2
; CHECK: sub_2:
; CHECK-NEXT: %9 = getelementptr inbounds i8, ptr %s, i64 2
; CHECK-NEXT: %10 = load i8, ptr %9, align 1
; CHECK-NEXT: %11 = zext i8 %10 to i32
; CHECK-NEXT: br label %ne
; CHECK: ne:
; CHECK-NEXT: %12 = phi i32 [ %2, %sub_0 ], [ %7, %sub_1 ], [ %11, %sub_2 ]
; CHECK-NEXT: br label %entry.tail
; CHECK: entry.tail:
; CHECK-NEXT: %r = icmp eq i32 %12, 0
; CHECK-NEXT: ret i1 %r
define i1 @for_size(ptr %s) minsize {
entry:
  %c = call i32 @strcmp(ptr %s, ptr @flag)
  %r = icmp eq i32 %c, 0
  ret i1 %r
}

; CHECK-LABEL: @search(
; CHECK: entry:
; CHECK-NEXT: %0 = trunc i32 %c to i8
; CHECK-NEXT: switch i8 %0, label %entry.split [
; CHECK-NEXT: i8 97, label %memchr.case
; CHECK-NEXT: i8 98, label %memchr.case1
; CHECK-NEXT: ]
; CHECK: memchr.case:
; CHECK-NEXT: br label %memchr.success
; CHECK: memchr.case1:
; CHECK-NEXT: br label %memchr.success
; CHECK: memchr.success:
; CHECK-NEXT: %memchr.idx = phi i64 [ 0, %memchr.case ], [ 1, %memchr.case1 ]
; CHECK-NEXT: %1 = getelementptr inbounds i8, ptr @marks, i64 %memchr.idx
; CHECK-NEXT: br label %entry.split
; CHECK: entry.split:
; CHECK-NEXT: %r2 = phi ptr [ null, %entry ], [ %1, %memchr.success ]
; CHECK-NEXT: ret ptr %r2
define ptr @search(i32 %c) {
entry:
  %r = call ptr @memchr(ptr @marks, i32 %c, i64 3)
  ret ptr %r
}

; CHECK-LABEL: @never_negative(
; CHECK-NEXT: %x = uitofp i32 %n to double
; CHECK-NEXT: %sqrt = call double @llvm.sqrt.f64(double %x)
; CHECK-NEXT: ret double %sqrt
define double @never_negative(i32 %n) {
  %x = uitofp i32 %n to double
  %r = call double @sqrt(double %x)
  ret double %r
}

; CHECK-LABEL: @may_set_errno(
; CHECK-NEXT: %r = call double @sqrt(double %x)
; CHECK-NEXT: ret double %r
define double @may_set_errno(double %x) {
  %r = call double @sqrt(double %x)
  ret double %r
}
