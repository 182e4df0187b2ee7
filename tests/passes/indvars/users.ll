; RUN: opt -passes=indvars -S %s | FileCheck %s

declare void @use(i32)
declare void @flag(i1)
declare void @use.float(double)

; CHECK-LABEL: @below_a_hundred(
; CHECK: call void @flag(i1 true)
; CHECK: %small = icmp samesign ult i32 %i, 50
; CHECK: call void @use(i32 %i)
; CHECK: call void @use(i32 %i)
; CHECK: %third.udiv = udiv i32 %i, 3
; CHECK: %rest.urem = urem i32 %i, 3
; CHECK: call void @use(i32 4)
; CHECK: %limited{{.*}} = add nuw nsw i32 %i, 5
; CHECK: call void @flag(i1 false)
; CHECK: call void @use(i32 %i)
; CHECK: %next = add nuw nsw i32 %i, 1
; CHECK: %iv.rem = select
define void @below_a_hundred() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %inside = icmp slt i32 %i, 200
  call void @flag(i1 %inside)
  %small = icmp slt i32 %i, 50
  call void @flag(i1 %small)
  %masked = and i32 %i, 255
  call void @use(i32 %masked)
  %same = urem i32 %i, 100
  call void @use(i32 %same)
  %third = sdiv i32 %i, 3
  call void @use(i32 %third)
  %rest = srem i32 %i, 3
  call void @use(i32 %rest)
  %ahead = add i32 %i, 4
  %gap = sub i32 %ahead, %i
  call void @use(i32 %gap)
  %limited = call i32 @llvm.sadd.sat.i32(i32 %i, i32 5)
  call void @use(i32 %limited)
  %pair = call { i32, i1 } @llvm.umul.with.overflow.i32(i32 %i, i32 3)
  %overflow = extractvalue { i32, i1 } %pair, 1
  call void @flag(i1 %overflow)
  %real = sitofp i32 %i to double
  %back = fptosi double %real to i32
  call void @use(i32 %back)
  %next = add i32 %i, 1
  %round = urem i32 %next, 100
  call void @use(i32 %round)
  %more = icmp ne i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @twins(
; CHECK: phi
; CHECK-NOT: phi
; CHECK: call void @use(i32 %i)
; CHECK: call void @use(i32 %i)
define void @twins(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %j = phi i32 [ 0, %entry ], [ %j.next, %loop ]
  call void @use(i32 %i)
  call void @use(i32 %j)
  %j.next = add i32 %j, 1
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @whole_floats(
; CHECK: %x.int = phi i32 [ 0, %entry ], [ %next.int, %loop ]
; CHECK: %indvar.conv = sitofp i32 %x.int to double
; CHECK: %more = icmp samesign ult i32 %next.int, 10
define void @whole_floats() {
entry:
  br label %loop
loop:
  %x = phi double [ 0.0, %entry ], [ %next, %loop ]
  call void @use.float(double %x)
  %next = fadd double %x, 2.0
  %more = fcmp olt double %next, 10.0
  br i1 %more, label %loop, label %done
done:
  ret void
}

; %last is what %i was an iteration earlier, so a test of %i says nothing of it.
; CHECK-LABEL: @an_iteration_old(
; CHECK: %asked = icmp
define void @an_iteration_old() {
entry:
  br label %loop
loop:
  %last = phi i32 [ 5, %entry ], [ %i, %latch ]
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %first = icmp eq i32 %i, 0
  br i1 %first, label %latch, label %later
later:
  %asked = icmp sgt i32 %last, 0
  call void @flag(i1 %asked)
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret void
}
