; Recursion into a loop
; The add after the call is done on the way
; down instead. Look for the accumulator among
; the phis.
; RUN: opt -passes=tailcallelim -S %s

define i32 @sum_to(i32 %n) {
entry:
  %is.zero = icmp eq i32 %n, 0
  br i1 %is.zero, label %base, label %recurse

recurse:
  %less = sub i32 %n, 1
  %rest = call i32 @sum_to(i32 %less)
  %sum = add i32 %n, %rest
  ret i32 %sum

base:
  ret i32 0
}
