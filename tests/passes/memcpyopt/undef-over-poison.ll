; RUN: opt -passes=memcpyopt -S %s | FileCheck %s
; IRLAB-ONLY: LLVM deletes the copy, and so leaves poison where there should be undef.

; CHECK: call void @llvm.memcpy
define void @f(i8 %x, ptr %p) {
  %blank = alloca i8
  store i8 %x, ptr %p
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %blank, i64 1, i1 false)
  ret void
}
