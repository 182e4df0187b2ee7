; From while to do-while
; The test moves to the bottom of the loop, and
; a copy guards the entry. Change %n in the
; test to 10, and the guard is no longer
; needed.
; RUN: opt -passes=loop-rotate -S %s

define void @clear(ptr %array, i64 %n) {
entry:
  br label %test

test:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %done

body:
  %slot = getelementptr i32, ptr %array, i64 %i
  store i32 0, ptr %slot
  %next = add nsw i64 %i, 1
  br label %test

done:
  ret void
}
