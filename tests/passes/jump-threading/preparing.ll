; RUN: opt -passes=jump-threading -S %s | FileCheck %s
; Loads, selects and xors are brought into a form that can be threaded.

; CHECK-LABEL: @stored_on_one_path(
; CHECK: store i32 1, ptr %p
; CHECK-NEXT: br label %yes
; CHECK: %v.pr = load i32, ptr %p
define i8 @stored_on_one_path(i1 %c, ptr %p) {
entry:
  br i1 %c, label %left, label %join
left:
  store i32 1, ptr %p
  br label %join
join:
  %v = load i32, ptr %p
  %t = icmp ne i32 %v, 0
  br i1 %t, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 0
}

; CHECK-LABEL: @stored_just_above(
; CHECK: br i1 %c,
define i8 @stored_just_above(i1 %c, ptr %p) {
entry:
  store i1 %c, ptr %p
  %v = load i1, ptr %p
  br i1 %v, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 0
}

; CHECK-LABEL: @incoming_select(
; CHECK: left:
; CHECK-NEXT: br i1 %d, label %yes, label %join
define i8 @incoming_select(i1 %c, i1 noundef %d, i32 %x, i32 %y) {
entry:
  br i1 %c, label %left, label %join
left:
  %s = select i1 %d, i32 1, i32 %x
  br label %join
join:
  %p = phi i32 [ %s, %left ], [ %y, %entry ]
  %t = icmp eq i32 %p, 1
  br i1 %t, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 0
}

; CHECK-LABEL: @select_on_phi(
; CHECK-NOT: select i1
; CHECK: %cond.fr = freeze i1
define i8 @select_on_phi(i1 %c, i32 %x, i8 %a, i8 %b) {
entry:
  br i1 %c, label %left, label %join
left:
  call void @a()
  br label %join
join:
  %p = phi i32 [ 0, %left ], [ %x, %entry ]
  %t = icmp eq i32 %p, 0
  %r = select i1 %t, i8 %a, i8 %b
  ret i8 %r
}

; CHECK-LABEL: @branch_on_phi(
; CHECK: call void @a()
; CHECK-NEXT: br i1 %d, label %yes, label %no
define i8 @branch_on_phi(i1 %c, i1 %d, i1 %e) {
entry:
  br i1 %c, label %left, label %join
left:
  call void @a()
  br label %join
join:
  %p = phi i1 [ %d, %left ], [ %e, %entry ]
  br i1 %p, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 0
}

; CHECK-LABEL: @branch_on_xor(
; CHECK: entry.join_crit_edge:
; CHECK-NEXT: br i1 %e, label %yes, label %no
define i8 @branch_on_xor(i1 %c, i1 %d, i1 %e) {
entry:
  br i1 %c, label %left, label %join
left:
  call void @a()
  br label %join
join:
  %p = phi i1 [ %d, %left ], [ false, %entry ]
  %t = xor i1 %p, %e
  br i1 %t, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 0
}

; CHECK-LABEL: @xor_known_everywhere(
; CHECK: br i1 %e, label %yes, label %no
define i8 @xor_known_everywhere(i1 %c, i1 %e) {
entry:
  br i1 %c, label %left, label %join
left:
  call void @a()
  br label %join
join:
  %p = phi i1 [ false, %left ], [ false, %entry ]
  %t = xor i1 %p, %e
  br i1 %t, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 0
}

declare void @a()
