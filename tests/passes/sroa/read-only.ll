; RUN: opt -passes=sroa -S %s | FileCheck %s
; A callee that only reads the slot keeps it in memory, but cannot change what a load finds.

declare void @look(ptr readonly captures(none))

; CHECK: store i32 %n, ptr %p
; CHECK-NEXT: call void @look(ptr %p)
; CHECK-NEXT: ret i32 %n
define i32 @f(i32 %n) {
  %p = alloca i32
  store i32 %n, ptr %p
  call void @look(ptr %p)
  %v = load i32, ptr %p
  ret i32 %v
}
