; RUN: opt -passes=licm -S %s | FileCheck %s
; Invariant parts that are apart in the input come together in the preheader.

declare void @use(...)

; CHECK-DAG: [[SUM:%.+]] = add i64 %a, %b
; CHECK-DAG: [[ROW:%.+]] = getelementptr i8, ptr %p, i64 %a
; CHECK-DAG: [[MIN:%.+]] = call i64 @llvm.umin.i64(i64 %a, i64 %b)
; CHECK:     loop:
; CHECK:     add i64 %i, [[SUM]]
; CHECK:     getelementptr i32, ptr [[ROW]], i64 %i
; CHECK:     icmp slt i64 %i, 7
; CHECK:     %both = icmp ult i64 %i, [[MIN]]
define void @f(ptr %p, i64 %a, i64 %b) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %sum, %loop ]
  %part = add i64 %i, %a
  %sum = add i64 %part, %b
  %column = getelementptr i32, ptr %p, i64 %i
  %cell = getelementptr i8, ptr %column, i64 %a
  %ahead = add nsw i64 %i, 3
  %early = icmp slt i64 %ahead, 10
  call void (...) @use(ptr %cell, i1 %early)
  %below.a = icmp ult i64 %i, %a
  %below.b = icmp ult i64 %i, %b
  %both = and i1 %below.a, %below.b
  br i1 %both, label %loop, label %end
end:
  ret void
}
