; RUN: opt -passes=tailcallelim -S %s | FileCheck %s

; Three entries in four came from the call that is now a jump, whatever the loop above it does.
; CHECK: define void @drain(ptr %queue) !prof [[COUNT:![0-9]+]]
define void @drain(ptr %queue) !prof !0 {
entry:
  br label %wait
wait:
  %busy = load volatile i1, ptr %queue
  br i1 %busy, label %wait, label %look, !prof !1
look:
  %more = load volatile i1, ptr %queue
  br i1 %more, label %again, label %done, !prof !2
again:
  call void @drain(ptr %queue)
  ret void
done:
  ret void
}

; CHECK-LABEL: define float @sqrtf(
; CHECK-NEXT: tail call float @sqrtf(float %x)
define float @sqrtf(float %x) {
  %root = call float @sqrtf(float %x)
  ret float %root
}

; CHECK: [[COUNT]] = !{!"function_entry_count", i64 100}
!0 = !{!"function_entry_count", i64 400}
!1 = !{!"branch_weights", i32 9, i32 1}
!2 = !{!"branch_weights", i32 3, i32 1}
