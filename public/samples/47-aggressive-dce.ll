; Dead code that dce cannot see
; %steps and %steps.next use each other, so dce
; keeps both. adce finds that no result needs
; them.
; RUN: opt -passes=dce,adce -S %s

define i32 @halve_until_odd(i32 %start) {
entry:
  br label %loop

loop:
  %n = phi i32 [ %start, %entry ], [ %half, %loop ]
  %steps = phi i32 [ 0, %entry ], [ %steps.next, %loop ]
  %steps.next = add i32 %steps, 1
  %half = lshr i32 %n, 1
  %is.odd = trunc i32 %n to i1
  br i1 %is.odd, label %exit, label %loop

exit:
  ret i32 %n
}
