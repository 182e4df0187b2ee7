; A constant that hides in a loop
; %mode changes only if it has changed already.
; sccp assumes the best, and finds it was right.
; Try instsimplify instead: it sees nothing.
; RUN: opt -passes=sccp -S %s

define i32 @spin(i32 %rounds) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %mode = phi i32 [ 1, %entry ], [ %mode.next, %latch ]
  %changed = icmp ne i32 %mode, 1
  br i1 %changed, label %advance, label %latch

advance:
  %later = add i32 %mode, %i
  br label %latch

latch:
  %mode.next = phi i32 [ %later, %advance ], [ %mode, %loop ]
  %i.next = add i32 %i, 1
  %again = icmp ult i32 %i.next, %rounds
  br i1 %again, label %loop, label %exit

exit:
  %result = mul i32 %mode.next, 42
  ret i32 %result
}
