; RUN: opt -passes=indvars -S %s | FileCheck %s
target datalayout = "e-n8:16:32:64"

declare void @use(i32)
declare void @fail()

; Both exits have the same count, and the first wins.
; CHECK-LABEL: @tested_twice(
; CHECK: body:
; CHECK-NEXT: br i1 true, label %latch, label %bad
define void @tested_twice(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %j = phi i32 [ %n, %entry ], [ %fewer, %latch ]
  %more = icmp ne i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %left = icmp ne i32 %j, 0
  br i1 %left, label %latch, label %bad
latch:
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %fewer = add i32 %j, -1
  br label %loop
bad:
  call void @fail()
  ret void
done:
  ret void
}

; The loop only reads, so which exit is taken is known before it.
; CHECK-LABEL: @bounds_check(
; CHECK: %umin = call i32 @llvm.umin.i32
; CHECK: [[PASSES:%.*]] = icmp ne i32 %length, %umin
; CHECK: br i1 [[PASSES]], label %body, label %bad
define i32 @bounds_check(ptr %p, i32 %length, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %inside = icmp ult i32 %i, %length
  br i1 %inside, label %body, label %bad
body:
  %slot = getelementptr i32, ptr %p, i32 %i
  %item = load i32, ptr %slot
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %i, %n
  br i1 %more, label %loop, label %done
bad:
  call void @fail()
  ret i32 -1
done:
  ret i32 %item
}

; Counting down to zero, the index is in bounds always or never.
; CHECK-LABEL: @falling_index(
; CHECK: %inside.first_iter = icmp ult i32 %n, %length
; CHECK: br i1 %inside.first_iter, label %body, label %bad
define void @falling_index(i32 %length, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %n, %entry ], [ %next, %body ]
  %inside = icmp ult i32 %i, %length
  br i1 %inside, label %body, label %bad
body:
  call void @use(i32 %i)
  %next = add i32 %i, -1
  %more = icmp ne i32 %i, 0
  br i1 %more, label %loop, label %done
bad:
  call void @fail()
  ret void
done:
  ret void
}

; A rising counter that is past the mark stays past it.
; CHECK-LABEL: @monotonic(
; CHECK: %past = icmp sgt i32 %first, %mark
define void @monotonic(i32 %first, i32 %mark) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %past = icmp sgt i32 %i, %mark
  br i1 %past, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @leaves_at_once(
; CHECK: call void @use(i32 21)
; CHECK: br i1 false, label %loop, label %done
define void @leaves_at_once() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 7, %entry ], [ %next, %loop ]
  %scaled = mul i32 %i, 3
  call void @use(i32 %scaled)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 5
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @extended_counter(
; CHECK-NOT: zext i7 %next
; CHECK: %more = icmp ult i7 %next
define void @extended_counter(i33 %n) mustprogress {
entry:
  %limit = and i33 %n, 63
  br label %loop
loop:
  %i = phi i7 [ 0, %entry ], [ %next, %loop ]
  call void @fail()
  %next = add i7 %i, 1
  %wide = zext i7 %next to i33
  %more = icmp slt i33 %wide, %limit
  br i1 %more, label %loop, label %done
done:
  ret void
}
