; Run it, and find the overflow
; Open the Run tab. The program prints
; factorials until one overflows: see where the
; poison is made, and where it becomes
; undefined behaviour.
; RUN: opt -passes=simplifycfg -S %s

@format = private constant [10 x i8] c"%d! = %d\0A\00"
declare i32 @printf(ptr, ...)

define i32 @factorial(i32 %n) {
entry:
  %is.base = icmp slt i32 %n, 2
  br i1 %is.base, label %base, label %recurse

base:
  br label %done

recurse:
  %less = sub i32 %n, 1
  %rest = call i32 @factorial(i32 %less)
  %product = mul nsw i32 %n, %rest
  br label %done

done:
  %result = phi i32 [ 1, %base ], [ %product, %recurse ]
  ret i32 %result
}

define i32 @main() {
entry:
  br label %loop

loop:
  %n = phi i32 [ 10, %entry ], [ %next, %print ]
  %f = call i32 @factorial(i32 %n)
  %fits = icmp sgt i32 %f, 0
  br i1 %fits, label %print, label %exit

print:
  call i32 (ptr, ...) @printf(ptr @format, i32 %n, i32 %f)
  %next = add i32 %n, 1
  br label %loop

exit:
  ret i32 0
}
