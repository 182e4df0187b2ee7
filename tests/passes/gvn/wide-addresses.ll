; RUN: opt -passes=gvn -S %s | FileCheck %s
; With pointers of 128 bits, two offsets that agree in their low 64 bits are still different.

target datalayout = "p:128:128"

declare void @use(ptr, ptr, ptr)

; CHECK: call void @use(ptr %near, ptr %far, ptr %near)
define void @f(ptr %p) {
  %near = getelementptr i8, ptr %p, i128 4
  %far = getelementptr i8, ptr %p, i128 u0x10000000000000004
  %again = getelementptr i32, ptr %p, i128 1
  call void @use(ptr %near, ptr %far, ptr %again)
  ret void
}
