; RUN: opt -passes=loop-simplify -S %s | FileCheck %s
; The guard leads both into the loop and past it, so the loop needs a block on either side.

; CHECK:      br i1 %c, label %loop.preheader, label %end
; CHECK:      %i = phi i8 [ %n, %loop ], [ 0, %loop.preheader ]
; CHECK:      br i1 %more, label %loop, label %end.loopexit
; CHECK:      %r = phi i8 [ 7, %entry ], [ %n, %end.loopexit ]
define i8 @f(i1 %c) {
entry:
  br i1 %c, label %loop, label %end
loop:
  %i = phi i8 [ 0, %entry ], [ %n, %loop ]
  %n = add i8 %i, 1
  %more = icmp ult i8 %n, 9
  br i1 %more, label %loop, label %end
end:
  %r = phi i8 [ 7, %entry ], [ %n, %loop ]
  ret i8 %r
}
