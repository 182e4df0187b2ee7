; RUN: opt -passes=loop-unroll -unroll-threshold=12 -S %s | FileCheck %s
; A loop that is too large as it stands is unrolled if enough of it would fold away.

@mask = constant [4 x i8] [i8 0, i8 0, i8 7, i8 0]

; CHECK-LABEL: define {{.*}}@constant_table(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   br i1 true, label %latch, label %work
; CHECK: work:
; CHECK-NEXT:   %v = load volatile i8, ptr %p, align 1
; CHECK-NEXT:   br label %latch
; CHECK: latch:
; CHECK-NEXT:   br i1 true, label %latch.1, label %work.1
; CHECK: work.1:
; CHECK-NEXT:   %v.1 = load volatile i8, ptr %p, align 1
; CHECK-NEXT:   br label %latch.1
; CHECK: latch.1:
; CHECK-NEXT:   br i1 false, label %latch.2, label %work.2
; CHECK: work.2:
; CHECK-NEXT:   %v.2 = load volatile i8, ptr %p, align 1
; CHECK-NEXT:   %product.2 = mul i8 %v.2, 7
; CHECK-NEXT:   br label %latch.2
; CHECK: latch.2:
; CHECK-NEXT:   %term.2 = phi i8 [ 0, %latch.1 ], [ %product.2, %work.2 ]
; CHECK-NEXT:   br i1 true, label %latch.3, label %work.3
; CHECK: work.3:
; CHECK-NEXT:   %v.3 = load volatile i8, ptr %p, align 1
; CHECK-NEXT:   br label %latch.3
; CHECK: latch.3:
; CHECK-NEXT:   ret i8 %term.2
define i8 @constant_table(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i8 [ 0, %entry ], [ %new, %latch ]
  %slot = getelementptr inbounds i8, ptr @mask, i64 %i
  %factor = load i8, ptr %slot
  %skip = icmp eq i8 %factor, 0
  br i1 %skip, label %latch, label %work
work:
  %v = load volatile i8, ptr %p
  %product = mul i8 %v, %factor
  br label %latch
latch:
  %term = phi i8 [ 0, %loop ], [ %product, %work ]
  %new = add i8 %sum, %term
  %next = add nuw i64 %i, 1
  %again = icmp ult i64 %next, 4
  br i1 %again, label %loop, label %exit
exit:
  ret i8 %new
}

; CHECK-LABEL: define {{.*}}@unknown_table(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   %i = phi i64 [ 0, %entry ], [ %next, %loop ]
; CHECK-NEXT:   %slot = getelementptr inbounds i8, ptr %table, i64 %i
; CHECK-NEXT:   %v = load i8, ptr %slot, align 1
; CHECK-NEXT:   %square = mul i8 %v, %v
; CHECK-NEXT:   %cube = mul i8 %square, %v
; CHECK-NEXT:   store volatile i8 %cube, ptr %p, align 1
; CHECK-NEXT:   %next = add nuw i64 %i, 1
; CHECK-NEXT:   %again = icmp ult i64 %next, 8
; CHECK-NEXT:   br i1 %again, label %loop, label %exit
; CHECK: exit:
; CHECK-NEXT:   ret void
define void @unknown_table(ptr %table, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr inbounds i8, ptr %table, i64 %i
  %v = load i8, ptr %slot
  %square = mul i8 %v, %v
  %cube = mul i8 %square, %v
  store volatile i8 %cube, ptr %p
  %next = add nuw i64 %i, 1
  %again = icmp ult i64 %next, 8
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
