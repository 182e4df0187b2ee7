; RUN: opt -passes=jump-threading -S %s | FileCheck %s
; A select on undef gives one of its values, but a branch on undef is undefined behaviour.
; IRLAB-ONLY: LLVM 22 branches on %d without freezing it.

; CHECK: %cond.fr = freeze i1 %d
; CHECK-NEXT: br i1 %cond.fr, label %yes, label %join
define i8 @f(i1 %c, i1 %d, i32 %x, i32 %y) {
entry:
  br i1 %c, label %left, label %join
left:
  %s = select i1 %d, i32 1, i32 %x
  br label %join
join:
  %p = phi i32 [ %s, %left ], [ %y, %entry ]
  switch i32 %p, label %no [ i32 1, label %yes
                             i32 2, label %two ]
yes:
  ret i8 1
two:
  ret i8 2
no:
  ret i8 0
}
