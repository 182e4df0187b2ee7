; RUN: opt -passes=gvn -S %s | FileCheck %s
; RUN: opt -passes=gvn -disable-output %s 2>&1 | FileCheck %s --check-prefix=NOTE
; What `allockind` says of new memory holds only of the bytes that a reallocation adds.
; IRLAB-ONLY: LLVM 22 takes the whole block to be new, and loses the stored 7.

declare noalias ptr @fresh(i64) allockind("alloc,zeroed") allocsize(0)
declare noalias ptr @grow(ptr allocptr, i64) allockind("realloc,zeroed") allocsize(1)

; CHECK-LABEL: @allocated(
; CHECK: ret i8 0
define i8 @allocated() {
  %p = call ptr @fresh(i64 8)
  %v = load i8, ptr %p
  ret i8 %v
}

; CHECK-LABEL: @reallocated(
; CHECK: ret i8 %v
; NOTE: %v stays, though LLVM 22 takes it to read new memory
define i8 @reallocated(ptr %p) {
  store i8 7, ptr %p
  %q = call ptr @grow(ptr %p, i64 8)
  %v = load i8, ptr %q
  ret i8 %v
}
