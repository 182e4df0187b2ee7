; RUN: opt -passes=loop-idiom -S %s | FileCheck %s
target triple = "x86_64-apple-macosx14"

; CHECK-LABEL: @fill(
; CHECK: call void @llvm.memset.p0.i64(ptr align 4 %p, i8 -1, i64 400, i1 false)
; CHECK-NOT: store
define void @fill(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i64 %i, 1
  %to = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 -1, ptr %to
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @fill_downwards(
; CHECK: call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 400, i1 false)
define void @fill_downwards(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 99, %entry ], [ %next, %loop ]
  %next = add nsw i64 %i, -1
  %to = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %to
  %more = icmp ne i64 %next, -1
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @fill_fields(
; CHECK: call void @llvm.memset.p0.i64(ptr align 4 %p, i8 0, i64 800, i1 false)
; CHECK-NOT: store
define void @fill_fields(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i64 %i, 1
  %to = getelementptr inbounds { i32, i32 }, ptr %p, i64 %i
  %second = getelementptr inbounds i8, ptr %to, i64 4
  store i32 0, ptr %second
  store i32 0, ptr %to
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @fill_rows(
; CHECK: call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 1600, i1 false)
define void @fill_rows(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i64 %i, 1
  %to = getelementptr inbounds [16 x i8], ptr %p, i64 %i
  call void @llvm.memset.p0.i64(ptr %to, i8 1, i64 16, i1 false)
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @fill_pattern(
; CHECK: call void @llvm.experimental.memset.pattern.p0.i32.i64(ptr align 4 %p, i32 7, i64 100, i1 false)
define void @fill_pattern(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i64 %i, 1
  %to = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 7, ptr %to
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @leaves_gaps(
; CHECK-NOT: memset
; CHECK: store
define void @leaves_gaps(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i64 %i, 1
  %to = getelementptr inbounds i64, ptr %p, i64 %i
  store i32 0, ptr %to
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @is_watched(
; CHECK-NOT: memset
; CHECK: store
define void @is_watched(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i64 %i, 1
  %to = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 0, ptr %to
  %seen = load volatile i32, ptr %q
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @copy(
; CHECK: call void @llvm.memcpy.p0.p0.i64(ptr align 4 %p, ptr align 4 %q, i64 400, i1 false)
define void @copy(ptr noalias %p, ptr %q) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i64 %i, 1
  %to = getelementptr inbounds i32, ptr %p, i64 %i
  %from = getelementptr inbounds i32, ptr %q, i64 %i
  %item = load i32, ptr %from
  store i32 %item, ptr %to
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @copy_records(
; CHECK: call void @llvm.memcpy.p0.p0.i64(ptr align 4 %p, ptr align 4 %q, i64 1200, i1 false)
define void @copy_records(ptr noalias %p, ptr %q) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i64 %i, 1
  %to = getelementptr inbounds [12 x i8], ptr %p, i64 %i
  %from = getelementptr inbounds [12 x i8], ptr %q, i64 %i
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %to, ptr align 4 %from, i64 12, i1 false)
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Each element is read before it is overwritten.
; CHECK-LABEL: @shift_down(
; CHECK: call void @llvm.memmove.p0.p0.i64(ptr align 4 %p, ptr align 4 %scevgep, i64 400, i1 false)
define void @shift_down(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i64 %i, 1
  %to = getelementptr inbounds i32, ptr %p, i64 %i
  %from = getelementptr inbounds i32, ptr %p, i64 %next
  %item = load i32, ptr %from
  store i32 %item, ptr %to
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}

; This spreads the first element over all the others.
; CHECK-LABEL: @smear(
; CHECK-NOT: call
; CHECK: store
define void @smear(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i64 %i, 1
  %to = getelementptr inbounds i32, ptr %p, i64 %next
  %from = getelementptr inbounds i32, ptr %p, i64 %i
  %item = load i32, ptr %from
  store i32 %item, ptr %to
  %more = icmp ne i64 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}
