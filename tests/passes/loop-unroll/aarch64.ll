; RUN: opt -passes=loop-unroll -S %s | FileCheck %s
; AArch64 asks for a remainder for a few shapes of loop, some of them only on Apple's cores.

target triple = "arm64-apple-macosx"

; CHECK-LABEL: @search(
; CHECK: %xtraiter = and i64 {{.*}}, 3
define i1 @search(ptr %from, ptr %to) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %from, %entry ], [ %next, %latch ]
  %found = load i1, ptr %p
  br i1 %found, label %exit, label %latch
latch:
  %next = getelementptr inbounds i8, ptr %p, i64 1
  %again = icmp ne ptr %next, %to
  br i1 %again, label %loop, label %exit
exit:
  ret i1 %found
}

; CHECK-LABEL: @stores_what_it_loads(
; CHECK: %xtraiter
define void @stores_what_it_loads(ptr %a, i64 %n) "target-cpu"="apple-m1" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i8, ptr %a, i64 %i
  %v = load i8, ptr %p
  %w = add i8 %v, 1
  store i8 %w, ptr %p
  %next = add i64 %i, 1
  %again = icmp ne i64 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @skips(
; CHECK: %xtraiter = and i64 %n, 7
define void @skips(ptr %a, i64 %n) "target-cpu"="apple-m1" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %p = getelementptr i8, ptr %a, i64 %i
  %v = load i8, ptr %p
  %low = and i8 %v, 1
  %skip = icmp eq i8 %low, 0
  br i1 %skip, label %latch, label %clear
clear:
  store i8 0, ptr %p
  br label %latch
latch:
  %next = add i64 %i, 1
  %again = icmp ne i64 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @only_stores(
; CHECK-NOT: %xtraiter
define void @only_stores(ptr %a, i64 %n) "target-cpu"="apple-m1" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i8, ptr %a, i64 %i
  store i8 0, ptr %p
  %next = add i64 %i, 1
  %again = icmp ne i64 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
