; A loop becomes a formula
; Hover over %total: scalar evolution knows it as
; {0,+,0,+,1}. indvars works out its last value
; from the loop's count. Nothing then needs the
; loop, and loop-deletion removes it.
; RUN: opt -passes='loop(indvars,loop-deletion),instcombine' -S %s

define i32 @triangle(i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %sum = add i32 %total, %i
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret i32 %sum
}
