; RUN: opt -passes=indvars -S %s | FileCheck %s
target datalayout = "e-n8:16:32:64"

declare void @use(i32)
declare void @use.wide(i64)

; The index, its neighbour and the test all become wide. The call gets a truncation.
; CHECK-LABEL: @neighbours(
; CHECK: %wide.trip.count = zext i32 %smax to i64
; CHECK: %indvars.iv = phi i64 [ %indvars.iv.next, %loop ], [ 0, %entry ]
; CHECK-NOT: sext
; CHECK: [[BEFORE:%.*]] = add nsw i64 %indvars.iv, -1
; CHECK: call void @use.wide(i64 [[BEFORE]])
; CHECK: trunc nuw nsw i64 %indvars.iv to i32
; CHECK: %exitcond = icmp ne i64 %indvars.iv.next, %wide.trip.count
define void @neighbours(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %index = sext i32 %i to i64
  call void @use.wide(i64 %index)
  %before = add nsw i32 %i, -1
  %other = sext i32 %before to i64
  call void @use.wide(i64 %other)
  call void @use(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @may_wrap(
; CHECK: %index = zext i32 %i to i64
define void @may_wrap(i32 %first, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %index = zext i32 %i to i64
  call void @use.wide(i64 %index)
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The other operand changes too, but nsw lets it be extended by itself.
; CHECK-LABEL: @varying_offset(
; CHECK: [[OFFSET:%.*]] = sext i32 %offset to i64
; CHECK: add nsw i64 %indvars.iv, [[OFFSET]]
; CHECK: %i.lcssa.wide = phi i64 [ %indvars.iv, %loop ]
define i32 @varying_offset(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %index = sext i32 %i to i64
  %slot = getelementptr i32, ptr %p, i64 %index
  %offset = load i32, ptr %slot
  %sum = add nsw i32 %i, %offset
  %wide = sext i32 %sum to i64
  call void @use.wide(i64 %wide)
  %next = add nsw i32 %i, 1
  %more = icmp ne i32 %offset, 0
  br i1 %more, label %loop, label %done
done:
  ret i32 %i
}

; A negative number that is added to itself is no decrement.
; CHECK-LABEL: @doubled(
; CHECK: ret i32 65520
define i32 @doubled() {
entry:
  br label %loop
loop:
  %i = phi i16 [ -8, %entry ], [ %next, %loop ]
  %twice = add i16 %i, %i
  %wide = zext i16 %twice to i32
  %next = add i16 %i, 1
  br i1 false, label %loop, label %done
done:
  ret i32 %wide
}

; CHECK-LABEL: @truncated_test(
; CHECK-NOT: trunc
; CHECK: icmp ne i64 %next, 100
define void @truncated_test() {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  call void @use.wide(i64 %i)
  %next = add i64 %i, 1
  %narrow = trunc i64 %next to i32
  %more = icmp slt i32 %narrow, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}
