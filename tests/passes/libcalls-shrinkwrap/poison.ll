; RUN: opt -passes=libcalls-shrinkwrap -S %s | FileCheck %s
; IRLAB-ONLY: LLVM 22 branches on the argument, which is undefined behaviour if that is poison.
target triple = "x86_64-unknown-linux-gnu"

declare double @sqrt(double)

; CHECK:      [[X:%.*]] = freeze double %x
; CHECK-NEXT: fcmp olt double [[X]], 0.0
; CHECK:      call double @sqrt(double [[X]])
define void @may_be_poison(double %x) {
  %unused = call double @sqrt(double %x)
  ret void
}
