; RUN: opt -passes='loop(loop-rotate)' -S %s | FileCheck %s
; The test moves to the bottom. Its copy guards the loop, unless the first answer is known.

declare void @use(i8)
declare void @barrier() convergent

; CHECK-LABEL: @guarded(
; CHECK:      [[FIRST:%.+]] = icmp ult i8 0, %n
; CHECK-NEXT: br i1 [[FIRST]], label %body.lr.ph, label %end, !prof [[GUARD:![0-9]+]]
; CHECK:      %more = icmp ult i8 %next, %n
; CHECK-NEXT: br i1 %more, label %body, label %test.end_crit_edge, !prof [[TEST:![0-9]+]]
; CHECK:      phi i8 [ %split, %test.end_crit_edge ], [ 0, %entry ]
define i8 @guarded(i8 %n) {
entry:
  br label %test
test:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i8 %i, %n
  br i1 %more, label %body, label %end, !prof !0
body:
  call void @use(i8 %i)
  %next = add i8 %i, 1
  br label %test
end:
  ret i8 %i
}

; CHECK-LABEL: @always_entered(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label %body
define void @always_entered() {
entry:
  br label %test
test:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i8 %i, 9
  br i1 %more, label %body, label %end
body:
  call void @use(i8 %i)
  %next = add i8 %i, 1
  br label %test
end:
  ret void
}

; CHECK-LABEL: @not_copied(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label %test
define void @not_copied(i1 %more) {
entry:
  br label %test
test:
  call void @barrier()
  br i1 %more, label %body, label %end
body:
  call void @use(i8 0)
  br label %test
end:
  ret void
}

; CHECK: [[GUARD]] = !{!"branch_weights", i32 127, i32 1}
; CHECK: [[TEST]] = !{!"branch_weights", i32 1153, i32 127}
!0 = !{!"branch_weights", i32 10, i32 1}
