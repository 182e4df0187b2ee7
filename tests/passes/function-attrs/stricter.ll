; RUN: opt -passes=function-attrs -S %s | FileCheck %s
; IRLAB-ONLY: LLVM 22 adds both attributes, and so makes these programs undefined.

; A NaN becomes poison on its way out.
; CHECK: define nofpclass(nan) float @filter(
define nofpclass(nan) float @filter(float noundef %x) {
  ret float %x
}

; The pointer comes back by way of %second.
; CHECK: @both(ptr readnone %p)
define ptr @both(ptr %p) {
  %r = call ptr @pick(ptr %p, ptr %p)
  ret ptr %r
}
define ptr @pick(ptr %first, ptr %second) {
  %null = icmp eq ptr %first, null
  br i1 %null, label %again, label %done
again:
  %r = call ptr @both(ptr %first)
  ret ptr %r
done:
  ret ptr %second
}
