; RUN: opt -passes=sccp -S %s | FileCheck %s
; A pointer that equals the address of @second may still point just past @first.
; IRLAB-ONLY: LLVM 22 replaces %p by @second, and then reads outside @second.

@first = global i8 1
@second = global i8 2

; CHECK: getelementptr i8, ptr %p, i64 -1
define i8 @before(ptr %p) {
  %test = icmp eq ptr %p, @second
  br i1 %test, label %equal, label %other
equal:
  %previous = getelementptr i8, ptr %p, i64 -1
  %value = load i8, ptr %previous
  ret i8 %value
other:
  ret i8 0
}
