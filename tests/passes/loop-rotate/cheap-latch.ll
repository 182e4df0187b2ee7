; RUN: opt -passes=loop-rotate -S %s | FileCheck %s
; A latch that only steps the counter moves above the test, and nothing is copied.

declare i1 @test(i8)

; CHECK:      %more = call i1 @test(i8 %i)
; CHECK-NEXT: %next = add i8 %i, 1
; CHECK-NEXT: br i1 %more, label %loop, label %end
define void @f() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %step ]
  %more = call i1 @test(i8 %i)
  br i1 %more, label %step, label %end
step:
  %next = add i8 %i, 1
  br label %loop
end:
  ret void
}
