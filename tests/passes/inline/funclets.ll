; RUN: opt -passes=inline -S %s | FileCheck %s
; Exceptions in the form that they take on Windows.

declare void @work()
declare i32 @__CxxFrameHandler3(...)

define void @cleans_up() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %cleanup
cleanup:
  %pad = cleanuppad within none []
  call void @work() [ "funclet"(token %pad) ]
  cleanupret from %pad unwind to caller
done:
  ret void
}

define void @catches() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %pad = catchpad within %switch []
  catchret from %pad to label %done
done:
  ret void
}

; CHECK-LABEL: define void @invokes(
; CHECK:       invoke void @work() [ "funclet"(token %pad.i) ]
; CHECK-NEXT:  unwind label %outer
; CHECK:       cleanupret from %pad.i unwind label %outer
; CHECK:       catchswitch within none [label %handler.i] unwind label %outer
define void @invokes() personality ptr @__CxxFrameHandler3 {
  invoke void @cleans_up() to label %next unwind label %outer
next:
  invoke void @catches() to label %done unwind label %outer
outer:
  %own = cleanuppad within none []
  cleanupret from %own unwind to caller
done:
  ret void
}

; CHECK-LABEL: define void @nests(
; CHECK:       %own = cleanuppad
; CHECK-NEXT:  invoke void @work() [ "funclet"(token %own) ]
; CHECK:       %pad.i = cleanuppad within %own []
; CHECK-NEXT:  call void @work() [ "funclet"(token %pad.i) ]
; CHECK-NEXT:  unreachable
; CHECK:       call void @catches()
define void @nests() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %first
first:
  %own = cleanuppad within none []
  call void @cleans_up() [ "funclet"(token %own) ]
  call void @catches() [ "funclet"(token %own) ]
  cleanupret from %own unwind label %second
second:
  %last = cleanuppad within none []
  cleanupret from %last unwind to caller
done:
  ret void
}
