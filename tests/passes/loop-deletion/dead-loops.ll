; RUN: opt -passes=loop-deletion -S %s | FileCheck %s

declare void @effect()
declare i1 @ask() nounwind willreturn memory(none)

; The result is the same in every iteration, and moves out first.
; CHECK-LABEL: @counted(
; CHECK-NEXT: entry:
; CHECK-NEXT: %result = mul i32 %n, 3
; CHECK-NEXT: br label %done
define i32 @counted(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %result = mul i32 %n, 3
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %result
}

; CHECK-LABEL: @may_hang(
; CHECK: br i1 %more, label %loop, label %done
define void @may_hang() {
entry:
  br label %loop
loop:
  %more = call i1 @ask()
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @must_end(
; CHECK-NOT: @ask
; CHECK: ret void
define void @must_end() mustprogress {
entry:
  br label %loop
loop:
  %more = call i1 @ask()
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @no_way_out(
; CHECK-NEXT: entry:
; CHECK-NEXT: unreachable
define void @no_way_out() mustprogress {
entry:
  br label %loop
loop:
  br label %loop
}

; CHECK-LABEL: @never_entered(
; CHECK-NOT: @effect
; CHECK: ret void
define void @never_entered() {
entry:
  br i1 true, label %done, label %loop
loop:
  call void @effect()
  %more = call i1 @ask()
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @runs_once(
; CHECK: call void @effect()
; CHECK-NOT: label %loop
; CHECK: ret void
define void @runs_once() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @effect()
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 1
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Only a walk through the first iteration shows that it is the last.
; CHECK-LABEL: @first_iteration(
; CHECK: latch:
; CHECK-NEXT: unreachable
define void @first_iteration(i32 %x) {
entry:
  br label %loop
loop:
  %state = phi i32 [ 0, %entry ], [ %step, %latch ]
  %is.first = icmp eq i32 %state, 0
  br i1 %is.first, label %join, label %later
later:
  call void @effect()
  br label %join
join:
  %step = phi i32 [ 4, %loop ], [ %x, %later ]
  switch i32 %step, label %latch [ i32 4, label %done ]
latch:
  br label %loop
done:
  ret void
}
