; RUN: opt -passes=loop-unroll -S %s | FileCheck %s
; Iterations that are unlike the rest are taken out of the loop.

declare void @use(i32)
declare i1 @more()

; After two iterations both phis are %k.
; CHECK-LABEL: define {{.*}}@phis_that_settle(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label %loop.peel.begin
; CHECK: loop.peel.begin:
; CHECK-NEXT:   br label %loop.peel
; CHECK: loop.peel:
; CHECK-NEXT:   call void @use(i32 1)
; CHECK-NEXT:   %again.peel = call i1 @more()
; CHECK-NEXT:   br i1 %again.peel, label %loop.peel.next, label %exit
; CHECK: loop.peel.next:
; CHECK-NEXT:   br label %loop.peel2
; CHECK: loop.peel2:
; CHECK-NEXT:   call void @use(i32 0)
; CHECK-NEXT:   %again.peel3 = call i1 @more()
; CHECK-NEXT:   br i1 %again.peel3, label %loop.peel.next1, label %exit
; CHECK: loop.peel.next1:
; CHECK-NEXT:   br label %loop.peel.next4
; CHECK: loop.peel.next4:
; CHECK-NEXT:   br label %entry.peel.newph
; CHECK: entry.peel.newph:
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   call void @use(i32 %k)
; CHECK-NEXT:   %again = call i1 @more()
; CHECK-NEXT:   br i1 %again, label %loop, label %exit.loopexit, !llvm.loop !0
; CHECK: exit.loopexit:
; CHECK-NEXT:   br label %exit
; CHECK: exit:
; CHECK-NEXT:   ret void
define void @phis_that_settle(i32 %k) {
entry:
  br label %loop
loop:
  %old = phi i32 [ 0, %entry ], [ %k, %loop ]
  %older = phi i32 [ 1, %entry ], [ %old, %loop ]
  call void @use(i32 %older)
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: define {{.*}}@second_iteration(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label %loop.peel.begin
; CHECK: loop.peel.begin:
; CHECK-NEXT:   br label %loop.peel
; CHECK: loop.peel:
; CHECK-NEXT:   %second.peel = icmp eq i32 0, 1
; CHECK-NEXT:   %v.peel = select i1 %second.peel, i32 7, i32 8
; CHECK-NEXT:   %least.peel = call i32 @llvm.smin.i32(i32 0, i32 1)
; CHECK-NEXT:   %sum.peel = add i32 %v.peel, %least.peel
; CHECK-NEXT:   call void @use(i32 %sum.peel)
; CHECK-NEXT:   %next.peel = add nsw i32 0, 1
; CHECK-NEXT:   %again.peel = icmp slt i32 %next.peel, %n
; CHECK-NEXT:   br i1 %again.peel, label %loop.peel.next, label %exit
; CHECK: loop.peel.next:
; CHECK-NEXT:   br label %loop.peel2
; CHECK: loop.peel2:
; CHECK-NEXT:   %second.peel3 = icmp eq i32 %next.peel, 1
; CHECK-NEXT:   %v.peel4 = select i1 %second.peel3, i32 7, i32 8
; CHECK-NEXT:   %least.peel5 = call i32 @llvm.smin.i32(i32 %next.peel, i32 1)
; CHECK-NEXT:   %sum.peel6 = add i32 %v.peel4, %least.peel5
; CHECK-NEXT:   call void @use(i32 %sum.peel6)
; CHECK-NEXT:   %next.peel7 = add nsw i32 %next.peel, 1
; CHECK-NEXT:   %again.peel8 = icmp slt i32 %next.peel7, %n
; CHECK-NEXT:   br i1 %again.peel8, label %loop.peel.next1, label %exit
; CHECK: loop.peel.next1:
; CHECK-NEXT:   br label %loop.peel.next9
; CHECK: loop.peel.next9:
; CHECK-NEXT:   br label %entry.peel.newph
; CHECK: entry.peel.newph:
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   %i = phi i32 [ %next.peel7, %entry.peel.newph ], [ %next, %loop ]
; CHECK-NEXT:   call void @use(i32 9)
; CHECK-NEXT:   %next = add nuw nsw i32 %i, 1
; CHECK-NEXT:   %again = icmp slt i32 %next, %n
; CHECK-NEXT:   br i1 %again, label %loop, label %exit.loopexit, !llvm.loop !2
; CHECK: exit.loopexit:
; CHECK-NEXT:   br label %exit
; CHECK: exit:
; CHECK-NEXT:   ret void
define void @second_iteration(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %second = icmp eq i32 %i, 1
  %v = select i1 %second, i32 7, i32 8
  %least = call i32 @llvm.smin.i32(i32 %i, i32 1)
  %sum = add i32 %v, %least
  call void @use(i32 %sum)
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; If there is only one iteration, the loop is skipped.
; CHECK-LABEL: define {{.*}}@last_iteration(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %last = add i32 %n, -1
; CHECK-NEXT:   %0 = icmp ne i32 %last, 0
; CHECK-NEXT:   br i1 %0, label %entry.split, label %exit.peel.begin
; CHECK: entry.split:
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   %i = phi i32 [ 0, %entry.split ], [ %next, %loop ]
; CHECK-NEXT:   call void @use(i32 44)
; CHECK-NEXT:   %next = add nuw i32 %i, 1
; CHECK-NEXT:   %1 = sub i32 %n, 1
; CHECK-NEXT:   %again = icmp ne i32 %next, %1
; CHECK-NEXT:   br i1 %again, label %loop, label %exit.peel.begin.loopexit, !llvm.loop !3
; CHECK: exit.peel.begin.loopexit:
; CHECK-NEXT:   %.ph = phi i32 [ %next, %loop ]
; CHECK-NEXT:   br label %exit.peel.begin
; CHECK: exit.peel.begin:
; CHECK-NEXT:   %2 = phi i32 [ 0, %entry ], [ %.ph, %exit.peel.begin.loopexit ]
; CHECK-NEXT:   br label %loop.peel
; CHECK: loop.peel:
; CHECK-NEXT:   %is.last.peel = icmp eq i32 %2, %last
; CHECK-NEXT:   %separator.peel = select i1 %is.last.peel, i32 10, i32 44
; CHECK-NEXT:   call void @use(i32 %separator.peel)
; CHECK-NEXT:   %next.peel = add nuw i32 %2, 1
; CHECK-NEXT:   %again.peel = icmp ne i32 %next.peel, %n
; CHECK-NEXT:   br i1 %again.peel, label %exit.peel.next, label %exit.peel.next
; CHECK: exit.peel.next:
; CHECK-NEXT:   br label %loop.peel.next
; CHECK: loop.peel.next:
; CHECK-NEXT:   br label %exit
; CHECK: exit:
; CHECK-NEXT:   ret i32 %separator.peel
define i32 @last_iteration(i32 %n) {
entry:
  %last = add i32 %n, -1
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %is.last = icmp eq i32 %i, %last
  %separator = select i1 %is.last, i32 10, i32 44
  call void @use(i32 %separator)
  %next = add nuw i32 %i, 1
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %separator
}

; After one iteration the load of %size is known to be safe, and licm can hoist it.
; CHECK-LABEL: define {{.*}}@guarded_load(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label %loop.peel.begin
; CHECK: loop.peel.begin:
; CHECK-NEXT:   br label %loop.peel
; CHECK: loop.peel:
; CHECK-NEXT:   br i1 %ok, label %latch.peel, label %fail
; CHECK: latch.peel:
; CHECK-NEXT:   %n.peel = load i32, ptr %size, align 4
; CHECK-NEXT:   %next.peel = add i32 0, 1
; CHECK-NEXT:   %again.peel = icmp ult i32 %next.peel, %n.peel
; CHECK-NEXT:   br i1 %again.peel, label %loop.peel.next, label %exit
; CHECK: loop.peel.next:
; CHECK-NEXT:   br label %loop.peel.next1
; CHECK: loop.peel.next1:
; CHECK-NEXT:   br label %entry.peel.newph
; CHECK: entry.peel.newph:
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   %i = phi i32 [ %next.peel, %entry.peel.newph ], [ %next, %latch ]
; CHECK-NEXT:   br i1 %ok, label %latch, label %fail.loopexit
; CHECK: latch:
; CHECK-NEXT:   %n = load i32, ptr %size, align 4
; CHECK-NEXT:   %next = add nuw i32 %i, 1
; CHECK-NEXT:   %again = icmp ult i32 %next, %n
; CHECK-NEXT:   br i1 %again, label %loop, label %exit.loopexit, !llvm.loop !5
; CHECK: fail.loopexit:
; CHECK-NEXT:   br label %fail
; CHECK: fail:
; CHECK-NEXT:   unreachable
; CHECK: exit.loopexit:
; CHECK-NEXT:   br label %exit
; CHECK: exit:
; CHECK-NEXT:   ret void
define void @guarded_load(ptr %size, i1 %ok) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %ok, label %latch, label %fail
latch:
  %n = load i32, ptr %size
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
fail:
  unreachable
exit:
  ret void
}

; CHECK-LABEL: define {{.*}}@short_by_its_profile(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label %loop.peel.begin
; CHECK: loop.peel.begin:
; CHECK-NEXT:   br label %loop.peel
; CHECK: loop.peel:
; CHECK-NEXT:   %again.peel = call i1 @more()
; CHECK-NEXT:   br i1 %again.peel, label %loop.peel.next, label %exit, !prof !7
; CHECK: loop.peel.next:
; CHECK-NEXT:   br label %loop.peel2
; CHECK: loop.peel2:
; CHECK-NEXT:   %again.peel3 = call i1 @more()
; CHECK-NEXT:   br i1 %again.peel3, label %loop.peel.next1, label %exit, !prof !7
; CHECK: loop.peel.next1:
; CHECK-NEXT:   br label %loop.peel.next4
; CHECK: loop.peel.next4:
; CHECK-NEXT:   br label %entry.peel.newph
; CHECK: entry.peel.newph:
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   %again = call i1 @more()
; CHECK-NEXT:   br i1 %again, label %loop, label %exit.loopexit, !prof !7, !llvm.loop !8
; CHECK: exit.loopexit:
; CHECK-NEXT:   br label %exit
; CHECK: exit:
; CHECK-NEXT:   ret void
define void @short_by_its_profile() !prof !0 {
entry:
  br label %loop
loop:
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit, !prof !1
exit:
  ret void
}

!0 = !{!"function_entry_count", i64 100}
!1 = !{!"branch_weights", i32 100, i32 100}
