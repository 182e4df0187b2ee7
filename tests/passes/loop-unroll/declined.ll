; IRLAB-ONLY: the reasons are irlab's own.
; RUN: opt -passes='loop-unroll<runtime>' -pass-remarks-missed=. -disable-output %s 2>&1 | FileCheck %s

declare void @work()

define internal void @helper() {
  ret void
}

; CHECK: @too_long: The loop at %loop was not unrolled: its 100 iterations would come to a size of 302, against a limit of 150
define void @too_long(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  store i32 %i, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, 100
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK: @two_exits: {{.*}} it also leaves for %exit
define void @two_exits(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %stop = load i1, ptr %p
  br i1 %stop, label %exit, label %latch
latch:
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK: @no_counter: {{.*}} its trip count cannot be computed before it starts
define void @no_counter(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  store i32 %i, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  %again = load i1, ptr %p
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK: @inlining_first: {{.*}} will be inlined
define void @inlining_first(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  call void @helper()
  br label %latch
latch:
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK: @unique: {{.*}} is noduplicate
define void @unique(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  call void @work() noduplicate
  br label %latch
latch:
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK: @convergent: {{.*}} no count that is allowed divides its trip count
define void @convergent(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  call void @work() convergent
  br label %latch
latch:
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK: @huge_pragma: {{.*}} 900000 copies are too many
define void @huge_pragma(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  store i32 %i, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, 900000
  br i1 %again, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.full"}
