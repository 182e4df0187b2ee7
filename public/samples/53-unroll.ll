; Unroll a short loop
; The loop runs four times, so it is written
; out, and %i is a constant in each copy. Change
; the 4 to 100, and the reason says why it stays.
; Change it to %n and the pass to
; loop-unroll<runtime>, and a second loop does
; the iterations that are left over.
; RUN: opt -passes=loop-unroll -S %s

define i32 @sum(ptr %array, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %new, %loop ]
  %slot = getelementptr i32, ptr %array, i64 %i
  %value = load i32, ptr %slot
  %new = add i32 %total, %value
  %next = add nuw i64 %i, 1
  %more = icmp ne i64 %next, 4
  br i1 %more, label %loop, label %done

done:
  ret i32 %new
}
