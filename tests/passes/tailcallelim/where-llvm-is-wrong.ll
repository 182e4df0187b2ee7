; IRLAB-ONLY: LLVM 22 keeps nsw, so that its loop returns poison for the list 100, 100, -100
; RUN: opt -passes=tailcallelim -S %s 2>&1 | FileCheck %s

; CHECK: %sum loses its flags
; CHECK: %sum = add i8 %head, %accumulator.tr
define i8 @total(ptr %list, i8 %count) {
entry:
  %empty = icmp eq i8 %count, 0
  br i1 %empty, label %none, label %more
more:
  %head = load i8, ptr %list
  %tail = getelementptr i8, ptr %list, i64 1
  %less = sub i8 %count, 1
  %rest = call i8 @total(ptr %tail, i8 %less)
  %sum = add nsw i8 %head, %rest
  ret i8 %sum
none:
  ret i8 0
}
