; RUN: opt -passes=loop-unroll -unroll-count=3 -unroll-runtime -unroll-remainder -unroll-runtime-multi-exit -S %s | FileCheck %s
; The remainder leaves by the early exit too, and is itself unrolled.

; CHECK-LABEL: define {{.*}}@search(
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
; CHECK-NEXT:   %i = phi i32 [ 0, %entry.new ], [ %next.2, %latch.2 ]
; CHECK-NEXT:   %niter = phi i32 [ 0, %entry.new ], [ %niter.next.2, %latch.2 ]
; CHECK-NEXT:   %found = load volatile i1, ptr %p, align 1
; CHECK-NEXT:   br i1 %found, label %early.loopexit, label %latch
; CHECK: latch:
; CHECK-NEXT:   %next = add i32 %i, 1
; CHECK-NEXT:   %found.1 = load volatile i1, ptr %p, align 1
; CHECK-NEXT:   br i1 %found.1, label %early.loopexit, label %latch.1
; CHECK: latch.1:
; CHECK-NEXT:   %next.1 = add i32 %i, 2
; CHECK-NEXT:   %found.2 = load volatile i1, ptr %p, align 1
; CHECK-NEXT:   br i1 %found.2, label %early.loopexit, label %latch.2
; CHECK: latch.2:
; CHECK-NEXT:   %next.2 = add i32 %i, 3
; CHECK-NEXT:   %niter.next.2 = add i32 %niter, 3
; CHECK-NEXT:   %niter.ncmp.2 = icmp ne i32 %niter.next.2, %unroll_iter
; CHECK-NEXT:   br i1 %niter.ncmp.2, label %loop, label %exit.unr-lcssa, !llvm.loop !0
; CHECK: early.loopexit:
; CHECK-NEXT:   %i.lcssa.ph = phi i32 [ %i, %loop ], [ %next, %latch ], [ %next.1, %latch.1 ]
; CHECK-NEXT:   br label %early
; CHECK: early.loopexit3:
; CHECK-NEXT:   %i.lcssa.ph4 = phi i32 [ %i.epil, %loop.epil ], [ %next.epil, %loop.epil.1 ]
; CHECK-NEXT:   br label %early
; CHECK: early:
; CHECK-NEXT:   %i.lcssa = phi i32 [ %i.lcssa.ph, %early.loopexit ], [ %i.lcssa.ph4, %early.loopexit3 ]
; CHECK-NEXT:   ret i32 %i.lcssa
; CHECK: exit.unr-lcssa:
; CHECK-NEXT:   %i.unr = phi i32 [ %next.2, %latch.2 ]
; CHECK-NEXT:   %lcmp.mod = icmp ne i32 %xtraiter, 0
; CHECK-NEXT:   br i1 %lcmp.mod, label %loop.epil.preheader, label %exit
; CHECK: loop.epil.preheader:
; CHECK-NEXT:   %i.epil.init = phi i32 [ 0, %entry ], [ %i.unr, %exit.unr-lcssa ]
; CHECK-NEXT:   %lcmp.mod2 = icmp ne i32 %xtraiter, 0
; CHECK-NEXT:   call void @llvm.assume(i1 %lcmp.mod2)
; CHECK-NEXT:   br label %loop.epil
; CHECK: loop.epil:
; CHECK-NEXT:   %i.epil = phi i32 [ %i.epil.init, %loop.epil.preheader ], [ %next.epil.1, %latch.epil.1 ]
; CHECK-NEXT:   %epil.iter = phi i32 [ 0, %loop.epil.preheader ], [ %epil.iter.next.1, %latch.epil.1 ]
; CHECK-NEXT:   %found.epil = load volatile i1, ptr %p, align 1
; CHECK-NEXT:   br i1 %found.epil, label %early.loopexit3, label %latch.epil
; CHECK: latch.epil:
; CHECK-NEXT:   %next.epil = add i32 %i.epil, 1
; CHECK-NEXT:   %epil.iter.next = add nuw nsw i32 %epil.iter, 1
; CHECK-NEXT:   %epil.iter.cmp = icmp ne i32 %epil.iter.next, %xtraiter
; CHECK-NEXT:   br i1 %epil.iter.cmp, label %loop.epil.1, label %exit.epilog-lcssa
; CHECK: loop.epil.1:
; CHECK-NEXT:   %found.epil.1 = load volatile i1, ptr %p, align 1
; CHECK-NEXT:   br i1 %found.epil.1, label %early.loopexit3, label %latch.epil.1
; CHECK: latch.epil.1:
; CHECK-NEXT:   %next.epil.1 = add i32 %i.epil, 2
; CHECK-NEXT:   %epil.iter.next.1 = add i32 %epil.iter, 2
; CHECK-NEXT:   %epil.iter.cmp.1 = icmp ne i32 %epil.iter.next.1, %xtraiter
; CHECK-NEXT:   br i1 %epil.iter.cmp.1, label %loop.epil, label %exit.epilog-lcssa
; CHECK: exit.epilog-lcssa:
; CHECK-NEXT:   br label %exit
; CHECK: exit:
; CHECK-NEXT:   ret i32 -1
define i32 @search(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %found = load volatile i1, ptr %p
  br i1 %found, label %early, label %latch
latch:
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %exit
early:
  ret i32 %i
exit:
  ret i32 -1
}
