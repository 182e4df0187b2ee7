; RUN: opt -passes=gvn -S %s | FileCheck %s

; A block on one edge out of a loop leaves the loop's other edge with an exit of its own.
; CHECK-LABEL: @two_ways_out(
; CHECK: br i1 %c, label %latch, label %loop.exit_crit_edge
; CHECK: br i1 %d, label %loop, label %exitsplit
; CHECK: %again.pre-phi = phi
define i32 @two_ways_out(i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %x, %entry ], [ %next, %latch ]
  %c = icmp ne i32 %i, 7
  br i1 %c, label %latch, label %exit
latch:
  %next = mul i32 %i, %x
  %d = icmp ult i32 %next, 100
  br i1 %d, label %loop, label %exit
exit:
  %again = mul i32 %i, %x
  ret i32 %again
}

; Equal pointers into one object are interchangeable, through a select too.
; CHECK-LABEL: @one_object(
; CHECK: store i8 0, ptr %p
define void @one_object(ptr %p, i64 %i, i1 %c) {
  %further = getelementptr i8, ptr %p, i64 %i
  %either = select i1 %c, ptr %further, ptr %p
  %same = icmp eq ptr %either, %p
  br i1 %same, label %yes, label %no
yes:
  store i8 0, ptr %either
  ret void
no:
  ret void
}
