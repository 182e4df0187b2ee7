; RUN: opt -passes=globalopt -S %s | FileCheck %s
; A small block that only one variable points to becomes a variable. A flag answers tests for null.

; CHECK: @counts.init = internal unnamed_addr global i1 false
; CHECK: @lent = internal unnamed_addr global ptr null
; CHECK: @counts.body = internal unnamed_addr global [40 x i8] undef
@counts = internal global ptr null
@lent = internal global ptr null

declare ptr @calloc(i64, i64) allockind("alloc,zeroed") allocsize(0, 1)

; CHECK-LABEL: @start(
; CHECK-NEXT:  call void @llvm.memset.p0.i64(ptr @counts.body, i8 0, i64 40, i1 false)
; CHECK-NEXT:  store i1 true, ptr @counts.init
; CHECK-NEXT:  %b = call ptr @calloc
define void @start() {
  %a = call ptr @calloc(i64 10, i64 4)
  store ptr %a, ptr @counts
  %b = call ptr @calloc(i64 10, i64 4)
  store ptr %b, ptr @lent
  ret void
}

; CHECK-LABEL: @count(
; CHECK-NEXT:  entry:
; CHECK-NEXT:  %counts.init.val = load i1, ptr @counts.init
; CHECK-NEXT:  %notinit = xor i1 %counts.init.val, true
; CHECK:       getelementptr i32, ptr @counts.body, i64 %i
; CHECK:       store i32 %n, ptr getelementptr {{.*}}(i8, ptr @counts.body, i64 8)
define ptr @count(i64 %i) {
entry:
  %p = load ptr, ptr @counts
  %missing = icmp eq ptr %p, null
  br i1 %missing, label %done, label %read
read:
  %slot = getelementptr i32, ptr %p, i64 %i
  %n = load i32, ptr %slot
  %third = getelementptr i32, ptr %p, i64 2
  store i32 %n, ptr %third
  br label %done
done:
  %lent = load ptr, ptr @lent
  ret ptr %lent
}
