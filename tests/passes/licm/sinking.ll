; RUN: opt -passes=licm -S %s | FileCheck %s
; Only the last product is needed, so it is computed after the loop. The load cannot follow it,
; because the call may write memory.

declare i1 @more()

; CHECK:      %v = load i32, ptr %p
; CHECK:      end:
; CHECK-NEXT:   %v.lcssa = phi i32 [ %v, %loop ]
; CHECK-NEXT:   %result.le = mul i32 %v.lcssa, 3
; CHECK-NEXT:   ret i32 %result.le
define i32 @f(ptr %p) {
entry:
  br label %loop
loop:
  %v = load i32, ptr %p
  %result = mul i32 %v, 3
  %c = call i1 @more()
  br i1 %c, label %loop, label %end
end:
  ret i32 %result
}
