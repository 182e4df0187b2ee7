; RUN: opt -passes=reg2mem -S %s | FileCheck %s
; The result of an invoke exists only once it has returned, so it is stored on the normal path.

declare i32 @g()
declare i32 @personality(...)

; CHECK: returned:
; CHECK-NEXT: store i32 %v, ptr %v.reg2mem
; CHECK-NEXT: %v.reload = load i32, ptr %v.reg2mem
; CHECK-NEXT: ret i32 %v.reload
define i32 @f() personality ptr @personality {
  %v = invoke i32 @g() to label %returned unwind label %threw
returned:
  ret i32 %v
threw:
  %exception = landingpad { ptr, i32 } cleanup
  ret i32 0
}
