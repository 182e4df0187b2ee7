; RUN: opt -passes=sccp -S %s | FileCheck %s
; A test narrows a value only where the test is sure to have passed.

declare void @use(...)

; CHECK-LABEL: @branch(
; CHECK: equal:
; CHECK-NEXT: @use(i32 4)
; CHECK: join:
; CHECK-NEXT: phi i32 [ 3, %equal ], [ %x, %entry ]
; CHECK-NEXT: %again = icmp eq i32 %x, 3
define i1 @branch(i32 %x) {
entry:
  %test = icmp eq i32 %x, 3
  br i1 %test, label %equal, label %join
equal:
  %next = add i32 %x, 1
  call void (...) @use(i32 %next)
  br label %join
join:
  %merged = phi i32 [ %x, %equal ], [ %x, %entry ]
  %again = icmp eq i32 %x, 3
  ret i1 %again
}

; CHECK-LABEL: @shared_target(
; CHECK: @use(i32 %x)
; CHECK: @use(i32 5)
define void @shared_target(i32 %x) {
  switch i32 %x, label %exit [ i32 1, label %low
                               i32 2, label %low
                               i32 5, label %five ]
low:
  call void (...) @use(i32 %x)
  br label %exit
five:
  call void (...) @use(i32 %x)
  br label %exit
exit:
  ret void
}
