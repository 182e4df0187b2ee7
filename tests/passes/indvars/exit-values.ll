; RUN: opt -passes=indvars -S %s | FileCheck %s

declare void @use(i32)

; The sum of 0 to n - 1 is (n - 1)(n - 2) / 2 + n - 1, with one bit more for the product.
; CHECK-LABEL: @triangle(
; CHECK-NOT: %total
; CHECK: br i1 false, label %loop, label %done
; CHECK: mul i33
; CHECK: lshr i33
define i32 @triangle(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %sum = add i32 %total, %i
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %sum
}

; The loop has to compute it anyway.
; CHECK-LABEL: @needed_inside(
; CHECK: %scaled.lcssa = phi i32 [ %scaled, %loop ]
define i32 @needed_inside(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %scaled = mul i32 %i, 5
  call void @use(i32 %scaled)
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %scaled
}

; An exit with a fixed test is taken in the first iteration, if at all.
; CHECK-LABEL: @first_or_never(
; CHECK: %x.lcssa = phi i32 [ 7, %loop ]
define i32 @first_or_never(i1 %stop) {
entry:
  br label %loop
loop:
  %x = phi i32 [ 7, %entry ], [ %y, %body ]
  br i1 %stop, label %done, label %body
body:
  %y = mul i32 %x, %x
  call void @use(i32 %y)
  br label %loop
done:
  ret i32 %x
}

; CHECK-LABEL: @from_a_pointer(
; CHECK: done:
; CHECK: %scevgep = getelementptr i8, ptr %p, i64
define ptr @from_a_pointer(ptr %p, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = phi ptr [ %p, %entry ], [ %after, %loop ]
  %after = getelementptr i32, ptr %at, i64 3
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret ptr %after
}
