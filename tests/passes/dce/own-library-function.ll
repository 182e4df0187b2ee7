; RUN: opt -passes=instsimplify,dce -S %s | FileCheck %s
; IRLAB-ONLY: LLVM 22 takes these functions for the library's, and loses what they do.

@calls = global i32 0

define internal ptr @strdup(ptr %text) {
  store i32 1, ptr @calls
  ret ptr %text
}

define internal double @cos(double %x) {
  ret double %x
}

; CHECK-LABEL: @caller(
; CHECK-NEXT: call ptr @strdup
; CHECK-NEXT: %same = call double @cos
; CHECK-NEXT: ret double %same
define double @caller(ptr %text) {
  %copy = call ptr @strdup(ptr %text)
  %same = call double @cos(double 0.0)
  ret double %same
}

declare double @log(double) nounwind willreturn

; CHECK-LABEL: @turned_off(
; CHECK-NEXT: call double @log
define void @turned_off() "no-builtin-log" {
  %entry = call double @log(double 2.0)
  ret void
}
