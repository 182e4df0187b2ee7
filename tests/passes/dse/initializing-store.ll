; RUN: opt -passes=dse -S %s | FileCheck %s
; IRLAB-ONLY: LLVM deletes the plain store, though `initializes` promises one.

; CHECK: store i8 0
; CHECK-NEXT: store atomic i8 1
define void @f(ptr initializes((0, 1)) %p) {
  store i8 0, ptr %p, align 1
  store atomic i8 1, ptr %p unordered, align 1
  ret void
}
