; RUN: opt -passes=jump-threading -S %s | FileCheck %s
; The weights of a branch lose the path that no longer passes it.

; A quarter of all runs are threaded to %yes, which leaves it one in three of the others.
; CHECK-LABEL: @diverted(
; CHECK: br i1 %t, label %yes, label %no, !prof [[LEFT:![0-9]+]]
define i8 @diverted(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %join, !prof !{!"branch_weights", i32 1, i32 3}
left:
  call void @a()
  br label %join
join:
  %p = phi i32 [ 0, %left ], [ %x, %entry ]
  %t = icmp eq i32 %p, 0
  br i1 %t, label %yes, label %no, !prof !{!"branch_weights", i32 1, i32 1}
yes:
  ret i8 1
no:
  ret i8 0
}

; An edge that settles a rare outcome is rare itself.
; CHECK-LABEL: @passed_back(
; CHECK: br i1 %c, {{.*}} !prof [[RARE:![0-9]+]]
define i8 @passed_back(i1 %c, i1 %d) {
entry:
  br i1 %c, label %left, label %join
left:
  call void @a()
  br label %join
join:
  %p = phi i1 [ true, %left ], [ %d, %entry ]
  br i1 %p, label %yes, label %no, !prof !{!"branch_weights", i32 1, i32 7}
yes:
  ret i8 1
no:
  ret i8 0
}

; CHECK: [[LEFT]] = !{!"branch_weights", i32 715827883, i32 1431655765}
; CHECK: [[RARE]] = !{!"branch_weights", i32 268435456, i32 1879048192}
declare void @a()
