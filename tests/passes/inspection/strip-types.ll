; RUN: opt -passes=strip -S %s | FileCheck %s

; CHECK:      %0 = type { i32, %1 }
; CHECK-NEXT: %1 = type { ptr }
; CHECK:      alloca %0
%pair = type { i32, %link }
%link = type { ptr }

define void @f() {
  %slot = alloca %pair
  ret void
}
