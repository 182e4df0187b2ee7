; RUN: opt -passes=adce -S %s | FileCheck %s

; The counter feeds only itself. The loop may not end, so its branch stays.
; CHECK-LABEL: @idle_counter(
; CHECK:      loop:
; CHECK-NEXT:   %more = load volatile i1, ptr %flag
; CHECK-NEXT:   br i1 %more, label %loop, label %exit
define void @idle_counter(ptr %flag) {
entry:
  br label %loop
loop:
  %n = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %n, 1
  %more = load volatile i1, ptr %flag
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; CHECK-LABEL: @idle_branch(
; CHECK-NOT: icmp
; CHECK-NOT: br i1
; CHECK: ret i8 %x
define i8 @idle_branch(i8 %x) {
entry:
  %small = icmp ult i8 %x, 9
  br i1 %small, label %side, label %join
side:
  %unused = mul i8 %x, %x
  br label %join
join:
  ret i8 %x
}

; Both sides are empty, but the phi depends on which one ran.
; CHECK-LABEL: @needed_by_phi(
; CHECK: br i1 %c, label %side, label %join
define i8 @needed_by_phi(i1 %c) {
entry:
  br i1 %c, label %side, label %join
side:
  br label %join
join:
  %r = phi i8 [ 1, %entry ], [ 2, %side ]
  ret i8 %r
}
