; RUN: opt -passes='loop-unroll<partial;runtime;upperbound>' -unroll-threshold=16 -unroll-partial-threshold=10 -S %s | FileCheck %s

; Two copies fit and divide 100, so only the second tests. It reuses a load of the first.
; CHECK-LABEL: define {{.*}}@known_count(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   %i = phi i64 [ 0, %entry ], [ %next.1, %loop ]
; CHECK-NEXT:   %sum = phi i8 [ 0, %entry ], [ %new.1, %loop ]
; CHECK-NEXT:   %v = load i8, ptr %p, align 1
; CHECK-NEXT:   %new = add i8 %sum, %v
; CHECK-NEXT:   %new.1 = add i8 %new, %v
; CHECK-NEXT:   %next.1 = add nuw nsw i64 %i, 2
; CHECK-NEXT:   %again.1 = icmp samesign ult i64 %next.1, 100
; CHECK-NEXT:   br i1 %again.1, label %loop, label %exit
; CHECK: exit:
; CHECK-NEXT:   %new.lcssa = phi i8 [ %new.1, %loop ]
; CHECK-NEXT:   ret i8 %new.lcssa
define i8 @known_count(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i8 [ 0, %entry ], [ %new, %loop ]
  %v = load i8, ptr %p
  %new = add i8 %sum, %v
  %next = add i64 %i, 1
  %again = icmp ult i64 %next, 100
  br i1 %again, label %loop, label %exit
exit:
  ret i8 %new
}

; The counter starts at a constant, so the iterations that are left over come last.
; CHECK-LABEL: define {{.*}}@epilogue(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %0 = add i32 %n, -1
; CHECK-NEXT:   %xtraiter = and i32 %n, 3
; CHECK-NEXT:   %1 = icmp ult i32 %0, 3
; CHECK-NEXT:   br i1 %1, label %loop.epil.preheader, label %entry.new, !prof !0
; CHECK: entry.new:
; CHECK-NEXT:   %unroll_iter = sub i32 %n, %xtraiter
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   %i = phi i32 [ 0, %entry.new ], [ %next.3, %loop ]
; CHECK-NEXT:   %niter = phi i32 [ 0, %entry.new ], [ %niter.next.3, %loop ]
; CHECK-NEXT:   store i32 %i, ptr %p, align 4
; CHECK-NEXT:   %next = add nuw nsw i32 %i, 1
; CHECK-NEXT:   store i32 %next, ptr %p, align 4
; CHECK-NEXT:   %next.1 = add nuw nsw i32 %i, 2
; CHECK-NEXT:   store i32 %next.1, ptr %p, align 4
; CHECK-NEXT:   %next.2 = add nuw nsw i32 %i, 3
; CHECK-NEXT:   store i32 %next.2, ptr %p, align 4
; CHECK-NEXT:   %next.3 = add i32 %i, 4
; CHECK-NEXT:   %niter.next.3 = add i32 %niter, 4
; CHECK-NEXT:   %niter.ncmp.3 = icmp ne i32 %niter.next.3, %unroll_iter
; CHECK-NEXT:   br i1 %niter.ncmp.3, label %loop, label %exit.unr-lcssa, !prof !1, !llvm.loop !2
; CHECK: exit.unr-lcssa:
; CHECK-NEXT:   %i.lcssa.ph = phi i32 [ %next.2, %loop ]
; CHECK-NEXT:   %i.unr = phi i32 [ %next.3, %loop ]
; CHECK-NEXT:   %lcmp.mod = icmp ne i32 %xtraiter, 0
; CHECK-NEXT:   br i1 %lcmp.mod, label %loop.epil.preheader, label %exit, !prof !4
; CHECK: loop.epil.preheader:
; CHECK-NEXT:   %i.epil.init = phi i32 [ 0, %entry ], [ %i.unr, %exit.unr-lcssa ]
; CHECK-NEXT:   %lcmp.mod2 = icmp ne i32 %xtraiter, 0
; CHECK-NEXT:   call void @llvm.assume(i1 %lcmp.mod2)
; CHECK-NEXT:   br label %loop.epil
; CHECK: loop.epil:
; CHECK-NEXT:   %i.epil = phi i32 [ %i.epil.init, %loop.epil.preheader ], [ %next.epil, %loop.epil ]
; CHECK-NEXT:   %epil.iter = phi i32 [ 0, %loop.epil.preheader ], [ %epil.iter.next, %loop.epil ]
; CHECK-NEXT:   store i32 %i.epil, ptr %p, align 4
; CHECK-NEXT:   %next.epil = add i32 %i.epil, 1
; CHECK-NEXT:   %again.epil = icmp ne i32 %next.epil, %n
; CHECK-NEXT:   %epil.iter.next = add i32 %epil.iter, 1
; CHECK-NEXT:   %epil.iter.cmp = icmp ne i32 %epil.iter.next, %xtraiter
; CHECK-NEXT:   br i1 %epil.iter.cmp, label %loop.epil, label %exit.epilog-lcssa, !prof !5, !llvm.loop !6
; CHECK: exit.epilog-lcssa:
; CHECK-NEXT:   %i.lcssa.ph1 = phi i32 [ %i.epil, %loop.epil ]
; CHECK-NEXT:   br label %exit
; CHECK: exit:
; CHECK-NEXT:   %i.lcssa = phi i32 [ %i.lcssa.ph, %exit.unr-lcssa ], [ %i.lcssa.ph1, %exit.epilog-lcssa ]
; CHECK-NEXT:   ret i32 %i.lcssa
define i32 @epilogue(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %p
  %next = add i32 %i, 1
  %again = icmp ne i32 %next, %n
  br i1 %again, label %loop, label %exit, !prof !0
exit:
  ret i32 %i
}

; With two copies at most one iteration is left over, which needs no loop.
; CHECK-LABEL: define {{.*}}@prologue(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %0 = sub i32 %n, %from
; CHECK-NEXT:   %1 = add i32 %n, -1
; CHECK-NEXT:   %2 = sub i32 %1, %from
; CHECK-NEXT:   %xtraiter = and i32 %0, 1
; CHECK-NEXT:   %lcmp.mod = icmp ne i32 %xtraiter, 0
; CHECK-NEXT:   br i1 %lcmp.mod, label %loop.prol.preheader, label %loop.prol.loopexit, !prof !9
; CHECK: loop.prol.preheader:
; CHECK-NEXT:   br label %loop.prol
; CHECK: loop.prol:
; CHECK-NEXT:   %square.prol = mul i32 %from, %from
; CHECK-NEXT:   store i32 %square.prol, ptr %p, align 4
; CHECK-NEXT:   %next.prol = add i32 %from, 1
; CHECK-NEXT:   br label %loop.prol.loopexit
; CHECK: loop.prol.loopexit:
; CHECK-NEXT:   %square.lcssa.unr = phi i32 [ poison, %entry ], [ %square.prol, %loop.prol ]
; CHECK-NEXT:   %i.unr = phi i32 [ %from, %entry ], [ %next.prol, %loop.prol ]
; CHECK-NEXT:   %3 = icmp ult i32 %2, 1
; CHECK-NEXT:   br i1 %3, label %exit, label %entry.new, !prof !9
; CHECK: entry.new:
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   %i = phi i32 [ %i.unr, %entry.new ], [ %next.1, %loop ]
; CHECK-NEXT:   %square = mul i32 %i, %i
; CHECK-NEXT:   store i32 %square, ptr %p, align 4
; CHECK-NEXT:   %next = add i32 %i, 1
; CHECK-NEXT:   %square.1 = mul i32 %next, %next
; CHECK-NEXT:   store i32 %square.1, ptr %p, align 4
; CHECK-NEXT:   %next.1 = add i32 %i, 2
; CHECK-NEXT:   %done.1 = icmp eq i32 %next.1, %n
; CHECK-NEXT:   br i1 %done.1, label %exit.unr-lcssa, label %loop, !prof !10, !llvm.loop !11
; CHECK: exit.unr-lcssa:
; CHECK-NEXT:   %square.lcssa.ph = phi i32 [ %square.1, %loop ]
; CHECK-NEXT:   br label %exit
; CHECK: exit:
; CHECK-NEXT:   %square.lcssa = phi i32 [ %square.lcssa.unr, %loop.prol.loopexit ], [ %square.lcssa.ph, %exit.unr-lcssa ]
; CHECK-NEXT:   ret i32 %square.lcssa
define i32 @prologue(ptr %p, i32 %from, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %from, %entry ], [ %next, %loop ]
  %square = mul i32 %i, %i
  store i32 %square, ptr %p
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop, !prof !0
exit:
  ret i32 %square
}

; It runs at most three times, and each copy but the last keeps its test.
; CHECK-LABEL: define {{.*}}@upper_bound(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %last = call i32 @llvm.umin.i32(i32 %n, i32 2)
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   store i32 0, ptr %p, align 4
; CHECK-NEXT:   %again = icmp ult i32 0, %last
; CHECK-NEXT:   br i1 %again, label %loop.1, label %exit
; CHECK: loop.1:
; CHECK-NEXT:   store i32 1, ptr %p, align 4
; CHECK-NEXT:   %again.1 = icmp ult i32 1, %last
; CHECK-NEXT:   br i1 %again.1, label %loop.2, label %exit
; CHECK: loop.2:
; CHECK-NEXT:   store i32 2, ptr %p, align 4
; CHECK-NEXT:   br label %exit
; CHECK: exit:
; CHECK-NEXT:   ret void
define void @upper_bound(ptr %p, i32 %n) {
entry:
  %last = call i32 @llvm.umin.i32(i32 %n, i32 2)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %p
  %next = add nuw i32 %i, 1
  %again = icmp ult i32 %i, %last
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

!0 = !{!"branch_weights", i32 99, i32 1}
