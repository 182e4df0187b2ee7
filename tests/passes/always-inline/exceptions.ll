; RUN: opt -passes=always-inline -S %s | FileCheck %s
; What the callee throws must still arrive at the landing pad of the invoke.

@kind = external constant ptr
declare i32 @personality(...)
declare i32 @risky()
declare void @tidy() nounwind

define internal i32 @guarded() alwaysinline personality ptr @personality {
entry:
  %first = call i32 @risky()
  %second = invoke i32 @risky() to label %done unwind label %cleanup
done:
  ret i32 %second
cleanup:
  %thrown = landingpad { ptr, i32 } cleanup
  call void @tidy()
  resume { ptr, i32 } %thrown
}

; CHECK-LABEL: define i32 @catcher(
; CHECK:      invoke i32 @risky()
; CHECK-NEXT:   to label %first.i.noexc unwind label %handler
; CHECK:      %thrown.i = landingpad
; CHECK-NEXT:   cleanup
; CHECK-NEXT:   catch ptr @kind
; CHECK-NEXT: call void @tidy()
; CHECK-NEXT: br label %handler.body
; CHECK:    handler.body:
; CHECK-NEXT: %code.lpad-body = phi i32 [ 7, %handler ], [ 7, %cleanup.i ]
; CHECK-NEXT: %eh.lpad-body = phi { ptr, i32 } [ %caught, %handler ], [ %thrown.i, %cleanup.i ]
define i32 @catcher() personality ptr @personality {
entry:
  %result = invoke i32 @guarded() to label %fine unwind label %handler
fine:
  ret i32 %result
handler:
  %code = phi i32 [ 7, %entry ]
  %caught = landingpad { ptr, i32 } catch ptr @kind
  ret i32 %code
}

; CHECK-LABEL: define i32 @bystander() personality ptr @personality
; CHECK: resume { ptr, i32 } %thrown.i
define i32 @bystander() {
  %result = call i32 @guarded()
  ret i32 %result
}
