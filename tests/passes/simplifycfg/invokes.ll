; RUN: opt -passes='simplifycfg<sink-common-insts>' -S %s | FileCheck %s

declare void @throws(i32)
declare void @quiet() nounwind
declare void @fails(i32) noreturn
declare i32 @personality(...)

; What cannot throw is a call.
; CHECK-LABEL: @nounwind_callee(
; CHECK-NEXT: entry:
; CHECK-NEXT:   call void @quiet()
; CHECK-NEXT:   ret void
define void @nounwind_callee() personality ptr @personality {
entry:
  invoke void @quiet() to label %ok unwind label %pad
ok:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  call void @quiet()
  resume { ptr, i32 } %e
}

; Pads that only rethrow are not needed.
; CHECK-LABEL: @empty_pads(
; CHECK-NEXT: entry:
; CHECK-NEXT:   call void @throws(i32 1)
; CHECK-NEXT:   call void @throws(i32 2)
; CHECK-NEXT:   ret void
define void @empty_pads() personality ptr @personality {
entry:
  invoke void @throws(i32 1) to label %next unwind label %first
next:
  invoke void @throws(i32 2) to label %ok unwind label %second
ok:
  ret void
first:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
second:
  %f = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %f
}

; Equal pads are merged, and then so are the invokes that share them.
; CHECK-LABEL: @merged(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %. = select i1 %c, i32 1, i32 2
; CHECK-NEXT:   invoke void @fails(i32 %.)
; CHECK-NEXT:     to label %a.cont unwind label %second
; CHECK:      a.cont:
; CHECK-NEXT:   unreachable
; CHECK:      second:
; CHECK-NEXT:   %f = landingpad { ptr, i32 }
; CHECK-NEXT:     catch ptr null
; CHECK-NEXT:   call void @quiet()
; CHECK-NEXT:   ret void
define void @merged(i1 %c) personality ptr @personality {
entry:
  br i1 %c, label %a, label %b
a:
  invoke void @fails(i32 1) to label %never unwind label %first
b:
  invoke void @fails(i32 2) to label %never unwind label %second
never:
  unreachable
first:
  %e = landingpad { ptr, i32 } catch ptr null
  br label %caught
second:
  %f = landingpad { ptr, i32 } catch ptr null
  br label %caught
caught:
  call void @quiet()
  ret void
}

; Each invoke decides the branch in the pad, so each gets a pad of its own.
; CHECK-LABEL: @threaded_pad(
; CHECK-NEXT: entry:
; CHECK-NEXT:   invoke void @throws(i32 1)
; CHECK-NEXT:     to label %next unwind label %undo.critedge
; CHECK:      next:
; CHECK-NEXT:   invoke void @throws(i32 2)
; CHECK-NEXT:     to label %exit unwind label %pad.critedge.split-lp
; CHECK:      pad.critedge.split-lp:
; CHECK-NEXT:   %lpad.critedge.split-lp = landingpad { ptr, i32 }
; CHECK-NEXT:     catch ptr null
; CHECK-NEXT:   br label %exit
; CHECK:      undo.critedge:
; CHECK-NEXT:   %lpad.critedge = landingpad { ptr, i32 }
; CHECK-NEXT:     catch ptr null
; CHECK-NEXT:   call void @quiet()
; CHECK-NEXT:   br label %exit
; CHECK:      exit:
; CHECK-NEXT:   ret void
define void @threaded_pad() personality ptr @personality {
entry:
  invoke void @throws(i32 1) to label %next unwind label %pad
next:
  invoke void @throws(i32 2) to label %exit unwind label %pad
pad:
  %early = phi i1 [ true, %entry ], [ false, %next ]
  %e = landingpad { ptr, i32 } catch ptr null
  br i1 %early, label %undo, label %exit
undo:
  call void @quiet()
  br label %exit
exit:
  ret void
}
