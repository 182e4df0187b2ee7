; IRLAB-ONLY: LLVM 22 makes @renew return 2, and drops the alignments.
; RUN: opt -passes=globalopt -S %s 2>/dev/null | FileCheck %s

; CHECK: @small.body = internal unnamed_addr global [8 x i8] undef, align 4
@current = internal global ptr null
@small = internal global ptr null
@aligned = internal global i8 0, align 16

declare ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0)

; The old block is still read after the next has been allocated.
; CHECK-LABEL: @allocate(
; CHECK-NEXT:  call ptr @malloc
define void @allocate(i8 %first) {
  %p = call ptr @malloc(i64 1)
  store i8 %first, ptr %p
  store ptr %p, ptr @current
  ret void
}

define i8 @renew() {
  call void @allocate(i8 1)
  %old = load ptr, ptr @current
  call void @allocate(i8 2)
  %r = load i8, ptr %old
  ret i8 %r
}

; CHECK: %aligned = alloca i8, align 16
define void @scratch(i8 %x) norecurse {
  store i8 %x, ptr @aligned, align 16
  ret void
}

define i32 @words(i64 %i) {
  %p = call ptr @malloc(i64 8)
  store ptr %p, ptr @small
  store i32 1, ptr %p
  %q = load ptr, ptr @small
  %slot = getelementptr i32, ptr %q, i64 %i
  %r = load i32, ptr %slot
  ret i32 %r
}
