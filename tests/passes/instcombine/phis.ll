; RUN: opt -passes='instcombine<no-verify-fixpoint>' -S %s | FileCheck %s
; Operations move through phis, in the direction in which some of them go away.

target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
declare void @use(ptr)

; CHECK-LABEL: @sink_cast(
; CHECK: entry:
; CHECK-NEXT: br i1 %c, label %left, label %right
; CHECK: left:
; CHECK-NEXT: br label %join
; CHECK: right:
; CHECK-NEXT: br label %join
; CHECK: join:
; CHECK-NEXT: %r.in = phi i32 [ %x, %left ], [ %y, %right ]
; CHECK-NEXT: %r = trunc i32 %r.in to i8
; CHECK-NEXT: ret i8 %r
define i8 @sink_cast(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %left, label %right

left:
  %a = trunc nuw i32 %x to i8
  br label %join

right:
  %b = trunc nuw i32 %y to i8
  br label %join

join:
  %r = phi i8 [ %a, %left ], [ %b, %right ]
  ret i8 %r
}

; CHECK-LABEL: @sink_load(
; CHECK: entry:
; CHECK-NEXT: br i1 %c, label %left, label %right
; CHECK: left:
; CHECK-NEXT: br label %join
; CHECK: right:
; CHECK-NEXT: br label %join
; CHECK: join:
; CHECK-NEXT: %r.in = phi ptr [ %p, %left ], [ %q, %right ]
; CHECK-NEXT: %r = load i32, ptr %r.in, align 2
; CHECK-NEXT: ret i32 %r
define i32 @sink_load(i1 %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %left, label %right

left:
  %a = load i32, ptr %p, align 4
  br label %join

right:
  %b = load i32, ptr %q, align 2
  br label %join

join:
  %r = phi i32 [ %a, %left ], [ %b, %right ]
  ret i32 %r
}

; CHECK-LABEL: @compare_with_variable(
; CHECK: entry:
; CHECK-NEXT: br i1 %c, label %left, label %right
; CHECK: left:
; CHECK-NEXT: %a = load i64, ptr %p, align 8
; CHECK-NEXT: %0 = icmp ult i64 %x, %a
; CHECK-NEXT: br label %join
; CHECK: right:
; CHECK-NEXT: br label %join
; CHECK: join:
; CHECK-NEXT: %h = phi i1 [ %0, %left ], [ false, %right ]
; CHECK-NEXT: ret i1 %h
define i1 @compare_with_variable(i1 %c, i64 %x, ptr %p) {
entry:
  br i1 %c, label %left, label %right

left:
  %a = load i64, ptr %p, align 8
  br label %join

right:
  br label %join

join:
  %h = phi i64 [ %a, %left ], [ 0, %right ]
  %r = icmp ult i64 %x, %h
  ret i1 %r
}

; CHECK-LABEL: @repeated_condition(
; CHECK: entry:
; CHECK-NEXT: br i1 %c, label %left, label %right
; CHECK: left:
; CHECK-NEXT: br label %join
; CHECK: right:
; CHECK-NEXT: br label %join
; CHECK: join:
; CHECK-NEXT: %r = xor i1 %c, true
; CHECK-NEXT: ret i1 %r
define i1 @repeated_condition(i1 %c) {
entry:
  br i1 %c, label %left, label %right

left:
  br label %join

right:
  br label %join

join:
  %r = phi i1 [ false, %left ], [ true, %right ]
  ret i1 %r
}

; CHECK-LABEL: @identities(
; CHECK: entry:
; CHECK-NEXT: br i1 %c, label %left, label %right
; CHECK: left:
; CHECK-NEXT: br label %join
; CHECK: right:
; CHECK-NEXT: br label %join
; CHECK: join:
; CHECK-NEXT: %r = phi i32 [ %y, %left ], [ %x, %right ]
; CHECK-NEXT: ret i32 %r
define i32 @identities(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %left, label %right

left:
  br label %join

right:
  br label %join

join:
  %a = phi i32 [ 0, %left ], [ %x, %right ]
  %b = phi i32 [ %y, %left ], [ 0, %right ]
  %r = add i32 %a, %b
  ret i32 %r
}

; CHECK-LABEL: @two_counters(
; CHECK: entry:
; CHECK-NEXT: br label %loop
; CHECK: loop:
; CHECK-NEXT: %reduced.phi = phi i32 [ 5, %entry ], [ {{%[^ ,)]+}}, %loop ]
; CHECK-NEXT: {{%[^ ,)]+}} = add i32 %reduced.phi, 5
; CHECK-NEXT: br i1 %c, label %loop, label %exit
; CHECK: exit:
; CHECK-NEXT: ret i32 {{%[^ ,)]+}}
define i32 @two_counters(i1 %c) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %k = phi i32 [ 5, %entry ], [ %l, %loop ]
  %j = add i32 %i, 2
  %l = add i32 %k, 3
  br i1 %c, label %loop, label %exit

exit:
  %r = add i32 %j, %l
  ret i32 %r
}

; CHECK-LABEL: @dead_counter(
; CHECK: entry:
; CHECK-NEXT: br label %loop
; CHECK: loop:
; CHECK-NEXT: br i1 %c, label %loop, label %exit
; CHECK: exit:
; CHECK-NEXT: ret void
define void @dead_counter(i1 %c) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %j = add i32 %i, 1
  br i1 %c, label %loop, label %exit

exit:
  ret void
}

; CHECK-LABEL: @freeze_the_start(
; CHECK: entry:
; CHECK-NEXT: %x.fr = freeze i32 %x
; CHECK-NEXT: br label %loop
; CHECK: loop:
; CHECK-NEXT: %i = phi i32 [ %x.fr, %entry ], [ %j, %loop ]
; CHECK-NEXT: %j = add i32 %i, 1
; CHECK-NEXT: br i1 %c, label %loop, label %exit
; CHECK: exit:
; CHECK-NEXT: ret i32 %i
define i32 @freeze_the_start(i1 %c, i32 %x) {
entry:
  br label %loop

loop:
  %i = phi i32 [ %x, %entry ], [ %j, %loop ]
  %f = freeze i32 %i
  %j = add nsw i32 %f, 1
  br i1 %c, label %loop, label %exit

exit:
  ret i32 %f
}

; A pointer that only moves on never comes back to where it began.
; CHECK-LABEL: @moves_away(
; CHECK: entry:
; CHECK-NEXT: br label %loop
; CHECK: loop:
; CHECK-NEXT: %p = phi ptr [ %start, %entry ], [ %next, %loop ]
; CHECK-NEXT: %next = getelementptr inbounds nuw i8, ptr %p, i64 1
; CHECK-NEXT: call void @use(ptr nonnull %next)
; CHECK-NEXT: br i1 %c, label %loop, label %exit
; CHECK: exit:
; CHECK-NEXT: ret i1 false
define i1 @moves_away(i1 %c, ptr %start) {
entry:
  br label %loop

loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  %next = getelementptr inbounds i8, ptr %p, i64 1
  call void @use(ptr %next)
  br i1 %c, label %loop, label %exit

exit:
  %r = icmp eq ptr %next, %start
  ret i1 %r
}
