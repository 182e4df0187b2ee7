; RUN: opt -passes='require<profile-summary>,cgscc(inline)' -S %s | FileCheck %s
; A profile decides which calls are hot, and the counts of an inlined call leave its callee.

declare void @work()

; CHECK-LABEL: define void @large(
; CHECK-SAME:  !prof [[LEFT:![0-9]+]]
; CHECK-NEXT:  call void @work() {{.*}}!prof [[STAYED:![0-9]+]]
define void @large() !prof !10 {
  call void @work() "call-inline-cost"="400", !prof !11
  ret void
}

define void @middling() {
  call void @work() "call-inline-cost"="100"
  ret void
}

; CHECK-LABEL: define void @hot(
; CHECK-NEXT:  call void @work() {{.*}}!prof [[MOVED:![0-9]+]]
define void @hot() !prof !12 {
  call void @large()
  ret void
}

define void @huge() !prof !10 {
  call void @work() "call-inline-cost"="1000"
  ret void
}

; The time that it saves does not pay for this much code.
; CHECK-LABEL: define void @hot_in_vain(
; CHECK-NEXT:  call void @huge()
define void @hot_in_vain() !prof !12 {
  call void @huge()
  ret void
}

; CHECK-LABEL: define void @cold(
; CHECK-NEXT:  call void @middling()
define void @cold() !prof !13 {
  call void @middling()
  ret void
}

; CHECK-DAG: [[LEFT]] = !{!"function_entry_count", i64 250}
; CHECK-DAG: [[STAYED]] = !{!"branch_weights", i32 500}
; CHECK-DAG: [[MOVED]] = !{!"branch_weights", i32 1500}
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"ProfileSummary", !1}
!1 = !{!{!"ProfileFormat", !"InstrProf"}, !{!"TotalCount", i64 10000}, !{!"MaxCount", i64 1000},
       !{!"MaxInternalCount", i64 1}, !{!"MaxFunctionCount", i64 1000}, !{!"NumCounts", i64 3},
       !{!"NumFunctions", i64 3}, !{!"DetailedSummary", !2}}
!2 = !{!{i32 990000, i64 500, i32 1}, !{i32 999999, i64 2, i32 2}}
!10 = !{!"function_entry_count", i64 1000}
!11 = !{!"branch_weights", i32 2000}
!12 = !{!"function_entry_count", i64 750}
!13 = !{!"function_entry_count", i64 1}
