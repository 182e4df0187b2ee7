; RUN: opt -passes=correlated-propagation -S %s | FileCheck %s
; Phis, selects and switches.

; CHECK-LABEL: @edge_values(
; CHECK: %a = phi i32 [ 7, %entry ], [ 1, %other ]
; CHECK-NEXT: %b = phi i32 [ %y, %entry ], [ %z, %other ]
define i32 @edge_values(i32 %x, i32 %y, i32 %z) {
entry:
  %c = icmp eq i32 %x, 7
  %s = select i1 %c, i32 %y, i32 %z
  br i1 %c, label %join, label %other
other:
  br label %join
join:
  %a = phi i32 [ %x, %entry ], [ 1, %other ]
  %b = phi i32 [ %s, %entry ], [ %s, %other ]
  %r = xor i32 %a, %b
  ret i32 %r
}

; CHECK-LABEL: @not_the_constant_arm(
; CHECK: phi i32 [ %y, %entry ], [ 1, %other ]
define i32 @not_the_constant_arm(i1 %c, i32 %y) {
entry:
  %s = select i1 %c, i32 %y, i32 0
  %zero = icmp eq i32 %s, 0
  br i1 %zero, label %other, label %join
other:
  br label %join
join:
  %r = phi i32 [ %s, %entry ], [ 1, %other ]
  ret i32 %r
}

; CHECK-LABEL: @common_value(
; CHECK: ret ptr %p
define ptr @common_value(ptr %p) {
entry:
  %null = icmp eq ptr %p, null
  br i1 %null, label %join, label %other
other:
  br label %join
join:
  %r = phi ptr [ null, %entry ], [ %p, %other ]
  ret ptr %r
}

; CHECK-LABEL: @dead_cases(
; CHECK: switch i8 %x, label %default.unreachable [
; CHECK-NEXT: i8 1, label %b
; CHECK-NEXT: i8 0, label %a
; CHECK-NEXT: ]
define i8 @dead_cases(i8 range(i8 0, 2) %x) {
  switch i8 %x, label %c [ i8 5, label %c
                           i8 0, label %a
                           i8 1, label %b ]
a:
  ret i8 10
b:
  ret i8 20
c:
  ret i8 30
}

; CHECK-LABEL: @certain_case(
; CHECK: known:
; CHECK-NEXT: br label %a
define i8 @certain_case(i8 %x) {
  %t = icmp eq i8 %x, 3
  br i1 %t, label %known, label %b
known:
  switch i8 %x, label %b [ i8 3, label %a ]
a:
  ret i8 10
b:
  ret i8 20
}
