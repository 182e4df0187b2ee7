; RUN: opt -passes=simplifycfg -S %s | FileCheck %s
; RUN: opt -passes=simplifycfg -two-entry-phi-node-folding-threshold=6 -S %s | FileCheck %s --check-prefix=GENEROUS

target triple = "x86_64-unknown-linux-gnu"

; On x86-64 a minimum costs 3, so two are too dear for the usual budget of 4.
; CHECK-LABEL: @two_minimums(
; CHECK: phi i32
; GENEROUS-LABEL: @two_minimums(
; GENEROUS: select i1 %c, i32 %least, i32 0
define i32 @two_minimums(i1 %c, i32 %x, i32 %y) {
entry:
  br i1 %c, label %clamp, label %exit
clamp:
  %less = call i32 @llvm.umin.i32(i32 %x, i32 %y)
  %least = call i32 @llvm.umin.i32(i32 %less, i32 9)
  br label %exit
exit:
  %r = phi i32 [ %least, %clamp ], [ 0, %entry ]
  ret i32 %r
}

; These divisions are a shift and a mask.
; CHECK-LABEL: @cheap_divisions(
; CHECK: select i1 %c, i32 %digit, i32 0
define i32 @cheap_divisions(i1 %c, i32 %x) {
entry:
  br i1 %c, label %divide, label %exit
divide:
  %high = udiv i32 %x, 16
  %digit = urem i32 %high, 16
  br label %exit
exit:
  %r = phi i32 [ %digit, %divide ], [ 0, %entry ]
  ret i32 %r
}
