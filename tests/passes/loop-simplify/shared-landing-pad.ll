; RUN: opt -passes=loop-simplify -S %s | FileCheck %s
; An exit that is a landing pad is split in two, each half with a pad of its own.

declare void @work()
declare i32 @personality(...)

; CHECK: %lpad.loopexit = landingpad i8
; CHECK: %lpad.loopexit.split-lp = landingpad i8
; CHECK: %lpad.phi = phi i8
; CHECK: resume i8 %lpad.phi
define void @f() personality ptr @personality {
entry:
  invoke void @work() to label %loop unwind label %pad
loop:
  invoke void @work() to label %loop unwind label %pad
pad:
  %e = landingpad i8 cleanup
  resume i8 %e
}
