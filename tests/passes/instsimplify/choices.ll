; RUN: opt -passes=instsimplify -S %s | FileCheck %s
; Selects, phis and lanes give way to a value only if that is no more poisonous.

declare void @use(...)

; CHECK-LABEL: @selects(
; CHECK: @use(i8 %sum, i8 %guarded, i8 %x, i8 %or.undef, i8 %y)
define void @selects(i8 %x, i8 %y, i1 %c, <2 x i8> %v) {
  %zero = icmp eq i8 %y, 0
  %sum = add i8 %x, %y
  %same = select i1 %zero, i8 %x, i8 %sum
  %product = mul i8 %x, %y
  %guarded = select i1 %zero, i8 0, i8 %product
  %or.poison = select i1 %c, i8 %x, i8 poison
  %or.undef = select i1 %c, i8 %x, i8 undef
  %filled = insertelement <2 x i8> %v, i8 %y, i32 0
  %turned = shufflevector <2 x i8> %filled, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  %lane = extractelement <2 x i8> %turned, i32 1
  call void (...) @use(i8 %same, i8 %guarded, i8 %or.poison, i8 %or.undef, i8 %lane)
  ret void
}

; The phi simplifies only in a second round, after the sum below it has.
; CHECK-LABEL: @loop(
; CHECK-NOT: phi
; CHECK: ret i8 %x
; CHECK: %own = add i8 %own, 0
define i8 @loop(i8 %x, i1 %again) {
entry:
  br label %loop
loop:
  %value = phi i8 [ %x, %entry ], [ %next, %loop ]
  %next = add i8 %value, 0
  br i1 %again, label %loop, label %exit
exit:
  ret i8 %next
never:
  %own = add i8 %own, 0
  ret i8 %own
}
