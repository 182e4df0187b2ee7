; RUN: opt -passes=simplifycfg -S %s | FileCheck %s

declare void @throws()
declare void @use(i32)
declare i32 @__CxxFrameHandler3(...)
declare i32 @ProcessCLRException(...)

; The empty cleanup goes, and its phi moves to the next pad.
; CHECK-LABEL: @empty_cleanup(
; CHECK-NEXT: entry:
; CHECK-NEXT:   invoke void @throws()
; CHECK-NEXT:     to label %next unwind label %dispatch
; CHECK:      next:
; CHECK-NEXT:   invoke void @throws()
; CHECK-NEXT:     to label %exit unwind label %dispatch
; CHECK:      dispatch:
; CHECK-NEXT:   %step = phi i32 [ 1, %entry ], [ 2, %next ]
; CHECK-NEXT:   %switch = catchswitch within none [label %handler] unwind to caller
; CHECK:      handler:
; CHECK-NEXT:   %catch = catchpad within %switch [ptr null, i32 64, ptr null]
; CHECK-NEXT:   call void @use(i32 %step) [ "funclet"(token %catch) ]
; CHECK-NEXT:   catchret from %catch to label %exit
; CHECK:      exit:
; CHECK-NEXT:   ret void
define void @empty_cleanup() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @throws() to label %next unwind label %cleanup
next:
  invoke void @throws() to label %exit unwind label %cleanup
cleanup:
  %step = phi i32 [ 1, %entry ], [ 2, %next ]
  %pad = cleanuppad within none []
  cleanupret from %pad unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %catch = catchpad within %switch [ptr null, i32 64, ptr null]
  call void @use(i32 %step) [ "funclet"(token %catch) ]
  catchret from %catch to label %exit
exit:
  ret void
}

; A catchswitch that unwinds to an empty cleanup can unwind to the caller.
; Its second handler catches the same as its first.
; CHECK-LABEL: @to_caller(
; CHECK-NEXT: entry:
; CHECK-NEXT:   invoke void @throws()
; CHECK-NEXT:     to label %exit unwind label %dispatch
; CHECK:      dispatch:
; CHECK-NEXT:   %switch = catchswitch within none [label %handler] unwind to caller
; CHECK:      handler:
; CHECK-NEXT:   %catch = catchpad within %switch [ptr null, i32 64, ptr null]
; CHECK-NEXT:   catchret from %catch to label %exit
; CHECK:      exit:
; CHECK-NEXT:   ret void
define void @to_caller() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @throws() to label %exit unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler, label %again] unwind label %cleanup
handler:
  %catch = catchpad within %switch [ptr null, i32 64, ptr null]
  catchret from %catch to label %exit
again:
  %other = catchpad within %switch [ptr null, i32 64, ptr null]
  catchret from %other to label %exit
cleanup:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller
exit:
  ret void
}

; Two cleanups in a row are one.
; CHECK-LABEL: @two_cleanups(
; CHECK-NEXT: entry:
; CHECK-NEXT:   invoke void @throws()
; CHECK-NEXT:     to label %exit unwind label %inner
; CHECK:      inner:
; CHECK-NEXT:   %first = cleanuppad within none []
; CHECK-NEXT:   call void @use(i32 1) [ "funclet"(token %first) ]
; CHECK-NEXT:   call void @use(i32 2) [ "funclet"(token %first) ]
; CHECK-NEXT:   cleanupret from %first unwind to caller
; CHECK:      exit:
; CHECK-NEXT:   ret void
define void @two_cleanups() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @throws() to label %exit unwind label %inner
inner:
  %first = cleanuppad within none []
  call void @use(i32 1) [ "funclet"(token %first) ]
  cleanupret from %first unwind label %outer
outer:
  %second = cleanuppad within none []
  call void @use(i32 2) [ "funclet"(token %second) ]
  cleanupret from %second unwind to caller
exit:
  ret void
}

; The only handler is unreachable, so exceptions go on to the cleanup.
; CHECK-LABEL: @no_handler(
; CHECK-NEXT: entry:
; CHECK-NEXT:   invoke void @throws()
; CHECK-NEXT:     to label %exit unwind label %cleanup
; CHECK:      cleanup:
; CHECK-NEXT:   %pad = cleanuppad within none []
; CHECK-NEXT:   call void @use(i32 1) [ "funclet"(token %pad) ]
; CHECK-NEXT:   cleanupret from %pad unwind to caller
; CHECK:      exit:
; CHECK-NEXT:   ret void
define void @no_handler() personality ptr @ProcessCLRException {
entry:
  invoke void @throws() to label %exit unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %cleanup
handler:
  %catch = catchpad within %switch [i32 1]
  unreachable
cleanup:
  %pad = cleanuppad within none []
  call void @use(i32 1) [ "funclet"(token %pad) ]
  cleanupret from %pad unwind to caller
exit:
  ret void
}
