; RUN: opt -passes=instcombine -S %s 2>&1 | FileCheck %s
; IRLAB-ONLY: LLVM switches on %x, which is undefined behaviour if some of its bits are undef.

; CHECK: %x may be partly undef
; CHECK: switch i32 %t,
define i32 @clamped(i32 %x) {
  %c = icmp ult i32 %x, 10
  %t = select i1 %c, i32 %x, i32 20
  switch i32 %t, label %other [
    i32 1, label %one
  ]
one:
  ret i32 1
other:
  ret i32 0
}
