; Move work out of a loop
; %mask is hoisted, and @total moves to a
; register. Delete noalias, and read in the
; near misses why @total must then be stored in
; every iteration.
; RUN: opt -passes=licm -S %s

@total = global i32 0

define void @add_up(ptr noalias %array, i64 %n, i32 %a, i32 %b) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %mask = mul i32 %a, %b
  %slot = getelementptr i32, ptr %array, i64 %i
  %item = load i32, ptr %slot
  %term = xor i32 %item, %mask
  %old = load i32, ptr @total
  %new = add i32 %old, %term
  store i32 %new, ptr @total
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}
