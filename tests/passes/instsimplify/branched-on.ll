; RUN: opt -passes=instsimplify -S %s | FileCheck %s
; A branch on poison is undefined behaviour, so below a branch what it tested is not poison.

; CHECK: call void @use(i1 %c, i8 %x)
define void @f(i8 %x, i1 %d) {
entry:
  call void @use(i1 %d, i8 0)
  %c = icmp ult i8 %x, 9
  br i1 %c, label %small, label %join
small:
  br label %join
join:
  %p = phi i8 [ %x, %entry ], [ undef, %small ]
  %frozen = freeze i1 %c
  call void @use(i1 %frozen, i8 %p)
  ret void
}

declare void @use(i1, i8)
