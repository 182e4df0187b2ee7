; Compute it once
; The second sum is the first, turned round. The
; second load stays: the store may have hit %p.
; RUN: opt -passes=early-cse -S %s

define i32 @twice(i32 %x, i32 %y, ptr %p, ptr %q) {
  %sum = add i32 %x, %y
  %first = load i32, ptr %p
  %again = add i32 %y, %x
  store i32 %again, ptr %q
  %second = load i32, ptr %p
  %both = mul i32 %first, %second
  %result = sub i32 %both, %sum
  ret i32 %result
}
