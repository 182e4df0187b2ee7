; RUN: opt -passes=lcssa -S %s | FileCheck %s
; A value gets a phi for each loop that it leaves.

declare i8 @next()

; CHECK: %v.lcssa = phi i8 [ %v, %inner ]
; CHECK: %v.lcssa.lcssa = phi i8 [ %v.lcssa, %latch ]
; CHECK: ret i8 %v.lcssa.lcssa
define i8 @f(i1 %a, i1 %b) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %v = call i8 @next()
  br i1 %a, label %inner, label %latch
latch:
  br i1 %b, label %outer, label %end
end:
  ret i8 %v
}
