; RUN: opt -passes=reg2mem -S %s | FileCheck %s
; RUN: opt -passes=reg2mem,mem2reg -S %s | FileCheck %s --check-prefix=BACK
; Two phis that swap their values are both reloaded before either is stored, on an edge of their own.

; CHECK: loop:
; CHECK-NOT: phi
; CHECK: loop.loop_crit_edge:
; CHECK-NEXT: [[B:%.*]] = load i32, ptr %b.reg2mem
; CHECK-NEXT: [[A:%.*]] = load i32, ptr %a.reg2mem
; CHECK-NEXT: store i32 [[A]], ptr %b.reg2mem
; CHECK-NEXT: store i32 [[B]], ptr %a.reg2mem
; BACK-NOT: = alloca
; BACK-COUNT-2: = phi i32
define i32 @swap(i1 %c) {
entry:
  br label %loop
loop:
  %a = phi i32 [ 1, %entry ], [ %b, %loop ]
  %b = phi i32 [ 2, %entry ], [ %a, %loop ]
  br i1 %c, label %loop, label %end
end:
  ret i32 %a
}
