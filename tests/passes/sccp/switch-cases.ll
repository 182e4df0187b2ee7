; RUN: opt -passes=sccp -S %s | FileCheck %s
; Cases outside the range go with their weights, and so does a default that cannot be reached.

; CHECK: switch i32 %bit, label %default.unreachable [
; CHECK-NEXT: i32 1, label %odd
; CHECK-NEXT: i32 0, label %even
; CHECK-NEXT: ], !prof ![[WEIGHTS:[0-9]+]]
; CHECK-NOT: never:
; CHECK: ![[WEIGHTS]] = !{!"branch_weights", i32 1, i32 4, i32 3}
define i32 @parity(i32 %x) {
  %bit = and i32 %x, 1
  switch i32 %bit, label %never [ i32 9, label %never
                                  i32 0, label %even
                                  i32 1, label %odd ], !prof !0
even:
  ret i32 10
odd:
  ret i32 11
never:
  ret i32 -1
}

!0 = !{!"branch_weights", i32 1, i32 2, i32 3, i32 4}
