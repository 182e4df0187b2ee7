; RUN: opt -passes=tailcallelim -S %s | FileCheck %s
; A maximum is accumulated as a sum is, and an argument that is passed by value is overwritten.

; CHECK-LABEL: @largest(
; CHECK: %accumulator.tr = phi i32 [ -2147483648, %entry ], [ %most, %more ]
; CHECK: %accumulator.ret.tr = tail call i32 @llvm.smax.i32(i32 7, i32 %accumulator.tr)
define i32 @largest(i32 %n) {
entry:
  %last = icmp eq i32 %n, 0
  br i1 %last, label %done, label %more
done:
  ret i32 7
more:
  %less = sub i32 %n, 1
  %rest = call i32 @largest(i32 %less)
  %most = call i32 @llvm.smax.i32(i32 %n, i32 %rest)
  ret i32 %most
}

; The two change places, so both are read before either is written.
; CHECK-LABEL: @swap(ptr byval(i64) %a, ptr byval(i64) %b,
; CHECK: memcpy{{.*}}(ptr align 1 [[B:%.*]], ptr align 1 %b, i64 8,
; CHECK-NEXT: memcpy{{.*}}(ptr align 1 [[A:%.*]], ptr align 1 %a, i64 8,
; CHECK-NEXT: memcpy{{.*}}(ptr align 1 %a, ptr align 1 [[B]], i64 8,
; CHECK-NEXT: memcpy{{.*}}(ptr align 1 %b, ptr align 1 [[A]], i64 8,
; CHECK-NEXT: br label %tailrecurse
define i64 @swap(ptr readonly byval(i64) %a, ptr byval(i64) %b, i32 %n) {
entry:
  %last = icmp eq i32 %n, 0
  br i1 %last, label %done, label %more
done:
  %first = load i64, ptr %a
  ret i64 %first
more:
  %less = sub i32 %n, 1
  %r = call i64 @swap(ptr byval(i64) %b, ptr byval(i64) %a, i32 %less)
  ret i64 %r
}
