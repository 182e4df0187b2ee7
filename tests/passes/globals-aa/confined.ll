; RUN: opt -passes='require<globals-aa>,function(gvn)' -S %s | FileCheck %s
; RUN: opt -passes='require<globals-aa>,recompute-globalsaa,function(gvn)' -S %s | FileCheck %s
; RUN: opt -passes='recompute-globalsaa,function(gvn)' -S %s | FileCheck %s --check-prefix=OFF
; RUN: opt -passes='require<globals-aa>,invalidate<globals-aa>,function(gvn)' -S %s | FileCheck %s --check-prefix=OFF
; Only the functions that name it touch a variable whose address never escapes.

@count = internal global i32 0
@lent = internal global i32 0
@left = internal global ptr null
@right = internal global ptr null

declare void @unknown()
declare void @borrow(ptr captures(none)) nocallback nosync memory(argmem: write)
declare noalias ptr @malloc(i64)

define void @fill(ptr %p) {
  store i32 0, ptr %p
  %n = load i32, ptr @count
  ret void
}

define void @bump() {
  store i32 5, ptr @count
  call void @outer()
  ret void
}

define void @outer() {
  call void @bump()
  ret void
}

define void @opaque() {
  call void @unknown()
  ret void
}

define ptr @lend() {
  ret ptr @lent
}

; CHECK-LABEL: @unrelated(
; CHECK:       ret i32 1
; OFF-LABEL:   @unrelated(
; OFF:         ret i32 %n
define i32 @unrelated(ptr %p, i1 %c) {
  store i32 1, ptr @count
  call void @fill(ptr %p)
  %q = load ptr, ptr %p
  %either = select i1 %c, ptr %p, ptr %q
  store i32 2, ptr %either
  %n = load i32, ptr @count
  ret i32 %n
}

; CHECK-LABEL: @related(
; CHECK:       %ab = add i32 %a, %b
; CHECK-NEXT:  %de = add i32 %d, %e
define i32 @related(ptr %p, i1 %c) {
  store i32 1, ptr @count
  call void @outer()
  %a = load i32, ptr @count
  call void @opaque()
  %b = load i32, ptr @count
  call void @borrow(ptr @count)
  %d = load i32, ptr @count
  store i32 1, ptr @lent
  store i32 2, ptr %p
  %e = load i32, ptr @lent
  %ab = add i32 %a, %b
  %de = add i32 %d, %e
  %sum = add i32 %ab, %de
  ret i32 %sum
}

define void @allocate() {
  %l = call ptr @malloc(i64 1)
  store ptr %l, ptr @left
  %r = call ptr @malloc(i64 1)
  store ptr %r, ptr @right
  ret void
}

; Each variable has the only pointer to its own block.
; CHECK-LABEL: @owned(
; CHECK:       ret i8 1
define i8 @owned() {
  %l = load ptr, ptr @left
  %r = load ptr, ptr @right
  store i8 1, ptr %l
  store i8 2, ptr %r
  %n = load i8, ptr %l
  ret i8 %n
}
