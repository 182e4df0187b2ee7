; RUN: opt -passes=rel-lookup-table-converter -mtriple=x86_64-apple-macosx -S %s | FileCheck %s
; RUN: opt -passes=rel-lookup-table-converter -mtriple=x86_64-linux-gnu -S %s | FileCheck %s --check-prefix=FIXED
; A table of pointers to local constants holds distances, where code may be loaded anywhere.

; FIXED-NOT: .rel
; CHECK:      @yes = private constant
; CHECK:      @names.rel = private unnamed_addr constant [2 x i32] [i32 trunc (i64 sub (i64 ptrtoint (ptr @yes to i64), i64 ptrtoint (ptr @names.rel to i64)) to i32),
; CHECK-NEXT: @mixed = private constant [2 x ptr]
@yes = private unnamed_addr constant [4 x i8] c"yes\00"
@no = private unnamed_addr constant [3 x i8] c"no\00"
@foreign = external constant i8
@names = private constant [2 x ptr] [ptr @yes, ptr @no]
@mixed = private constant [2 x ptr] [ptr @yes, ptr @foreign]

; CHECK:      %reltable.shift = shl i64 %i, 2
; CHECK-NEXT: %reltable.intrinsic = call ptr @llvm.load.relative.i64(ptr @names.rel, i64 %reltable.shift)
; CHECK-NEXT: ret ptr %reltable.intrinsic
define ptr @name(i64 %i) {
  %slot = getelementptr inbounds [2 x ptr], ptr @names, i64 0, i64 %i
  %name = load ptr, ptr %slot
  ret ptr %name
}

define ptr @other(i64 %i) {
  %slot = getelementptr inbounds ptr, ptr @mixed, i64 %i
  %name = load ptr, ptr %slot
  ret ptr %name
}
