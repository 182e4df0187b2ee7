; RUN: opt -passes='simplifycfg<sink-common-insts>' -S %s | FileCheck %s
; A division by a constant is kept apart only if the first predecessor, here the last block, has it.

; CHECK: %n.sink = phi i64
; CHECK-NEXT: udiv i64 %m, %n.sink
define i64 @f(i1 %c, i64 %n, i64 %m) {
entry:
  br i1 %c, label %a, label %b
a:
  call void @g()
  %x = udiv i64 %m, 16
  br label %join
b:
  %y = udiv i64 %m, %n
  br label %join
join:
  %r = phi i64 [ %x, %a ], [ %y, %b ]
  ret i64 %r
}

declare void @g()
