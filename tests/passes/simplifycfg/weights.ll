; RUN: opt -passes=simplifycfg -S %s | FileCheck %s

declare void @work(i32)

; %yes is reached 3/4 × 1/3 of the time.
; CHECK-LABEL: @joined(
; CHECK: br i1 %or.cond, label %yes, label %exit, !prof [[JOINED:![0-9]+]]
define void @joined(i1 %first, i32 %x) {
entry:
  br i1 %first, label %test, label %exit, !prof !{!"branch_weights", i32 3, i32 1}
test:
  %second = icmp slt i32 %x, 9
  br i1 %second, label %yes, label %exit, !prof !{!"branch_weights", i32 1, i32 2}
yes:
  call void @work(i32 1)
  br label %exit
exit:
  ret void
}

; A case that goes where the default does gives it its weight.
; CHECK-LABEL: @redundant_case(
; CHECK: br i1 %cond, label %yes, label %exit, !prof [[REDUNDANT:![0-9]+]]
define void @redundant_case(i32 %x) {
entry:
  switch i32 %x, label %exit [ i32 1, label %exit
                               i32 2, label %yes ], !prof !{!"branch_weights", i32 1, i32 2, i32 4}
yes:
  call void @work(i32 1)
  br label %exit
exit:
  ret void
}

; A branch that nearly always skips its arm is cheaper than a select.
; CHECK-LABEL: @predictable(
; CHECK: phi i32
define i32 @predictable(i1 %c, i32 %x) {
entry:
  br i1 %c, label %rare, label %exit, !prof !{!"branch_weights", i32 1, i32 2000}
rare:
  %y = add i32 %x, 1
  br label %exit
exit:
  %r = phi i32 [ %y, %rare ], [ %x, %entry ]
  ret i32 %r
}

; CHECK: [[JOINED]] = !{!"branch_weights", i32 3, i32 9}
; CHECK: [[REDUNDANT]] = !{!"branch_weights", i32 4, i32 3}
