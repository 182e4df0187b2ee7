; RUN: opt -passes=mem2reg -S %s | FileCheck %s
; A slot stays if anything needs its address. %inner only seems to, until %holder is gone.

declare void @g(ptr)

; CHECK-LABEL: @f(
; CHECK-NEXT: %passed = alloca
; CHECK-NEXT: %watched = alloca
; CHECK-NEXT: %punned = alloca
; CHECK-NEXT: call void @g
; CHECK: ret i32 7
define i32 @f() {
  %passed = alloca i32
  %watched = alloca i32
  %punned = alloca i32
  %inner = alloca i32
  %holder = alloca ptr
  call void @g(ptr %passed)
  store volatile i32 1, ptr %watched
  store float 1.0, ptr %punned
  store ptr %inner, ptr %holder
  %p = load ptr, ptr %holder
  store i32 7, ptr %p
  %v = load i32, ptr %inner
  ret i32 %v
}
