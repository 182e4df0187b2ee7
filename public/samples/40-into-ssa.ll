; Build SSA form
; clang -O0 keeps every variable in memory. See
; where %sum and %i need a phi, why %n needs
; none, and why %step has to stay.
; RUN: opt -passes=mem2reg -S %s

declare void @read_step(ptr noundef)

define i32 @sum_below(i32 noundef %n) {
entry:
  %n.addr = alloca i32, align 4
  %step = alloca i32, align 4
  %sum = alloca i32, align 4
  %i = alloca i32, align 4
  store i32 %n, ptr %n.addr, align 4
  call void @read_step(ptr noundef %step)
  store i32 0, ptr %sum, align 4
  store i32 0, ptr %i, align 4
  br label %while.cond

while.cond:
  %0 = load i32, ptr %i, align 4
  %1 = load i32, ptr %n.addr, align 4
  %cmp = icmp slt i32 %0, %1
  br i1 %cmp, label %while.body, label %while.end

while.body:
  %2 = load i32, ptr %i, align 4
  %3 = load i32, ptr %sum, align 4
  %add = add nsw i32 %3, %2
  store i32 %add, ptr %sum, align 4
  %4 = load i32, ptr %step, align 4
  %5 = load i32, ptr %i, align 4
  %add1 = add nsw i32 %5, %4
  store i32 %add1, ptr %i, align 4
  br label %while.cond

while.end:
  %6 = load i32, ptr %sum, align 4
  ret i32 %6
}
