; RUN: opt -passes=loop-unroll -S %s | FileCheck %s

declare void @use(i32)
declare i1 @more()

; The call may never return, so %n is frozen. The remainder gets the properties that the loop names.
; CHECK-LABEL: define {{.*}}@count_of_three(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %0 = freeze i32 %n
; CHECK-NEXT:   %1 = add i32 %0, -1
; CHECK-NEXT:   %2 = urem i32 %1, 3
; CHECK-NEXT:   %3 = add i32 %2, 1
; CHECK-NEXT:   %xtraiter = urem i32 %3, 3
; CHECK-NEXT:   %4 = icmp ult i32 %1, 2
; CHECK-NEXT:   br i1 %4, label %loop.epil.preheader, label %entry.new
; CHECK: entry.new:
; CHECK-NEXT:   %unroll_iter = sub i32 %0, %xtraiter
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   %i = phi i32 [ 0, %entry.new ], [ %next.2, %loop ]
; CHECK-NEXT:   %niter = phi i32 [ 0, %entry.new ], [ %niter.next.2, %loop ]
; CHECK-NEXT:   call void @use(i32 %i)
; CHECK-NEXT:   %next = add i32 %i, 1
; CHECK-NEXT:   call void @use(i32 %next)
; CHECK-NEXT:   %next.1 = add i32 %i, 2
; CHECK-NEXT:   call void @use(i32 %next.1)
; CHECK-NEXT:   %next.2 = add i32 %i, 3
; CHECK-NEXT:   %niter.next.2 = add i32 %niter, 3
; CHECK-NEXT:   %niter.ncmp.2 = icmp ne i32 %niter.next.2, %unroll_iter
; CHECK-NEXT:   br i1 %niter.ncmp.2, label %loop, label %exit.unr-lcssa, !llvm.loop !0
; CHECK: exit.unr-lcssa:
; CHECK-NEXT:   %i.unr = phi i32 [ %next.2, %loop ]
; CHECK-NEXT:   %lcmp.mod = icmp ne i32 %xtraiter, 0
; CHECK-NEXT:   br i1 %lcmp.mod, label %loop.epil.preheader, label %exit
; CHECK: loop.epil.preheader:
; CHECK-NEXT:   %i.epil.init = phi i32 [ 0, %entry ], [ %i.unr, %exit.unr-lcssa ]
; CHECK-NEXT:   %lcmp.mod1 = icmp ne i32 %xtraiter, 0
; CHECK-NEXT:   call void @llvm.assume(i1 %lcmp.mod1)
; CHECK-NEXT:   br label %loop.epil
; CHECK: loop.epil:
; CHECK-NEXT:   %i.epil = phi i32 [ %i.epil.init, %loop.epil.preheader ], [ %next.epil, %loop.epil ]
; CHECK-NEXT:   %epil.iter = phi i32 [ 0, %loop.epil.preheader ], [ %epil.iter.next, %loop.epil ]
; CHECK-NEXT:   call void @use(i32 %i.epil)
; CHECK-NEXT:   %next.epil = add i32 %i.epil, 1
; CHECK-NEXT:   %again.epil = icmp ne i32 %next.epil, %n
; CHECK-NEXT:   %epil.iter.next = add i32 %epil.iter, 1
; CHECK-NEXT:   %epil.iter.cmp = icmp ne i32 %epil.iter.next, %xtraiter
; CHECK-NEXT:   br i1 %epil.iter.cmp, label %loop.epil, label %exit.epilog-lcssa, !llvm.loop !2
; CHECK: exit.epilog-lcssa:
; CHECK-NEXT:   br label %exit
; CHECK: exit:
; CHECK-NEXT:   ret void
define void @count_of_three(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

; With no trip count there can be no remainder, and both copies test.
; CHECK-LABEL: define {{.*}}@count_without_a_counter(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   %again = call i1 @more()
; CHECK-NEXT:   br i1 %again, label %loop.1, label %exit, !llvm.loop !4
; CHECK: loop.1:
; CHECK-NEXT:   %again.1 = call i1 @more()
; CHECK-NEXT:   br i1 %again.1, label %loop, label %exit, !llvm.loop !6
; CHECK: exit:
; CHECK-NEXT:   ret void
define void @count_without_a_counter() {
entry:
  br label %loop
loop:
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit, !llvm.loop !3
exit:
  ret void
}

; A function that is optimized for size unrolls only because it is told to.
; CHECK-LABEL: define {{.*}}@full(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   call void @use(i32 0)
; CHECK-NEXT:   call void @use(i32 1)
; CHECK-NEXT:   call void @use(i32 2)
; CHECK-NEXT:   ret void
define void @full() optsize {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, 3
  br i1 %again, label %loop, label %exit, !llvm.loop !5
exit:
  ret void
}

; CHECK-LABEL: define {{.*}}@forbidden(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   %again = phi i1 [ true, %entry ], [ false, %loop ]
; CHECK-NEXT:   call void @use(i32 0)
; CHECK-NEXT:   br i1 %again, label %loop, label %exit, !llvm.loop !7
; CHECK: exit:
; CHECK-NEXT:   ret void
define void @forbidden() {
entry:
  br label %loop
loop:
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  call void @use(i32 0)
  br i1 %again, label %loop, label %exit, !llvm.loop !7
exit:
  ret void
}

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.unroll.count", i32 3}
!2 = !{!"llvm.loop.unroll.followup_remainder", !{!"llvm.licm.disable"}}
!3 = distinct !{!3, !4}
!4 = !{!"llvm.loop.unroll.count", i32 2}
!5 = distinct !{!5, !6}
!6 = !{!"llvm.loop.unroll.full"}
!7 = distinct !{!7, !8}
!8 = !{!"llvm.loop.unroll.disable"}
; CHECK: !{!"llvm.licm.disable"}
