; RUN: opt -passes=lcssa -S %s | FileCheck %s
; A value that can leave by two exits gets a phi in each, and another where they meet.

declare i8 @next()

; CHECK:      left:
; CHECK-NEXT:   [[L:%.+]] = phi i8 [ %v, %loop ]
; CHECK:      right:
; CHECK-NEXT:   [[R:%.+]] = phi i8 [ %v, %latch ]
; CHECK:        [[V:%.+]] = phi i8 [ [[R]], %right ], [ [[L]], %left ]
; CHECK-NEXT:   ret i8 [[V]]
define i8 @f(i1 %a, i1 %b) {
entry:
  br label %loop
loop:
  %v = call i8 @next()
  br i1 %a, label %left, label %latch
latch:
  br i1 %b, label %right, label %loop
left:
  br label %end
right:
  br label %end
end:
  ret i8 %v
}
