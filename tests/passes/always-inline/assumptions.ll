; RUN: opt -passes=always-inline -S %s | FileCheck %s
; The copy is simplified, but an assumption must not be used to fold its own condition away.

define internal ptr @first(ptr %list) alwaysinline {
  %head = load ptr, ptr %list
  %exists = icmp ne ptr %head, null
  call void @llvm.assume(i1 %exists)
  ret ptr %head
}

; CHECK:      %exists.i = icmp ne ptr %head.i, null
; CHECK-NEXT: call void @llvm.assume(i1 %exists.i)
define ptr @user(ptr %list) {
  %head = call ptr @first(ptr %list)
  ret ptr %head
}
