; Test once, not in every iteration
; %negate never changes, so the loop gets a
; version for each answer. The test of %array
; leaves the loop at once, and moves out with no
; copy: remove <nontrivial> to see only that.
; RUN: opt -passes='loop(simple-loop-unswitch<nontrivial>,loop-instsimplify,loop-simplifycfg)' -S %s

define void @fill(ptr %array, i64 %n, i1 %negate) {
entry:
  %missing = icmp eq ptr %array, null
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %store ]
  br i1 %missing, label %done, label %body

body:
  br i1 %negate, label %flip, label %store

flip:
  %minus = sub i64 0, %i
  br label %store

store:
  %value = phi i64 [ %i, %body ], [ %minus, %flip ]
  %slot = getelementptr i64, ptr %array, i64 %i
  store i64 %value, ptr %slot
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}
