; Print the dominator trees
; %exit has two ways in, so only %entry
; dominates it. Compare the post-dominator
; tree, in which %exit is above everything.
; RUN: opt -passes='instnamer,print<domtree>,print<postdomtree>' -S %s

define i32 @sign(i32 %n) {
entry:
  %0 = icmp eq i32 %n, 0
  br i1 %0, label %exit, label %nonzero

nonzero:
  %1 = icmp slt i32 %n, 0
  br i1 %1, label %negative, label %chosen

negative:
  br label %chosen

chosen:
  %2 = phi i32 [ 1, %nonzero ], [ -1, %negative ]
  br label %exit

exit:
  %3 = phi i32 [ 0, %entry ], [ %2, %chosen ]
  ret i32 %3
}
