; IRLAB-ONLY: LLVM 22 keeps inbounds in the first function, and divides by zero in the second
; RUN: opt -passes=nary-reassociate -S %s 2>%t.remarks | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK --input-file=%t.remarks

declare void @keep(ptr)

; CHECK: %near = getelementptr i64, ptr %anywhere, i64 %j
; REMARK: %near loses inbounds, because %anywhere may lie outside the object
define ptr @from_outside(ptr %p, i64 %i, i64 %j) {
  %anywhere = getelementptr i64, ptr %p, i64 %i
  call void @keep(ptr %anywhere)
  %sum = add i64 %i, %j
  %near = getelementptr inbounds i64, ptr %p, i64 %sum
  ret ptr %near
}

; CHECK: %second = getelementptr { i64, {} }, ptr %p, i64 %sum, i32 1
; REMARK: %second was not regrouped: it points to a type of size zero
define ptr @empty_member(ptr %p, i64 %i, i64 %j) {
  %first = getelementptr { i64, {} }, ptr %p, i64 %i, i32 1
  call void @keep(ptr %first)
  %sum = add i64 %i, %j
  %second = getelementptr { i64, {} }, ptr %p, i64 %sum, i32 1
  ret ptr %second
}
