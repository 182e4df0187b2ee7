; RUN: opt -passes=loop-simplify -S %s | FileCheck %s
; Two back edges meet in one latch, unless one of them leaves a phi alone and is an inner loop.

declare i1 @test(i8)

; CHECK-LABEL: @one_latch(
; CHECK:      loop.backedge:
; CHECK-NEXT:   %i.be = phi i8 [ 1, %loop ], [ 2, %other ]
; CHECK-NEXT:   br label %loop, !llvm.loop
define void @one_latch() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ 1, %loop ], [ 2, %other ]
  %c = call i1 @test(i8 %i)
  br i1 %c, label %loop, label %other, !llvm.loop !0
other:
  br label %loop, !llvm.loop !0
}

; CHECK-LABEL: @nested(
; CHECK:      loop.outer:
; CHECK-NEXT:   %i.ph = phi i8 [ %n, %other ], [ 0, %entry ]
; CHECK:        call i1 @test(i8 %i.ph)
define void @nested() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %i, %loop ], [ %n, %other ]
  %c = call i1 @test(i8 %i)
  br i1 %c, label %loop, label %other
other:
  %n = add i8 %i, 1
  br label %loop
}

!0 = distinct !{!0}
