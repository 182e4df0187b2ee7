; RUN: opt -passes=inline -S %s | FileCheck %s --check-prefixes=CHECK,USUAL
; RUN: opt -passes=inline -inline-threshold=300 -S %s | FileCheck %s --check-prefixes=CHECK,RAISED
; RUN: opt -passes='require<profile-summary>,cgscc(inline)' -S %s | FileCheck %s --check-prefix=SUMMARY
; RUN: opt -passes='inline<only-mandatory>' -S %s | FileCheck %s --check-prefix=MANDATORY
; What a call may cost depends on attributes, and on how often it is expected to run.

declare void @work()
declare void @abort() noreturn
declare void @complain() cold
declare i32 @strcmp(ptr, ptr)

; It costs 250.
define void @large(i1 %c) {
  br i1 %c, label %busy, label %done
busy:
  call void @work() "call-inline-cost"="280"
  br label %done
done:
  ret void
}

define void @hinted(i1 %c) inlinehint {
  br i1 %c, label %busy, label %done
busy:
  call void @work() "call-inline-cost"="280"
  br label %done
done:
  ret void
}

define void @straight() {
  call void @work() "call-inline-cost"="330"
  ret void
}

; It costs 60.
define void @middling() {
  call void @work()
  call void @work()
  call void @work()
  ret void
}

define void @unloved() cold {
  call void @middling()
  ret void
}

define void @forced() alwaysinline {
  call void @work() "call-inline-cost"="9000"
  ret void
}

; CHECK-LABEL: define void @by_attribute(
; USUAL-NEXT:  call void @large(
; RAISED-NOT:  call void @large(
; CHECK-NOT:   call void @{{hinted|straight|unloved|forced}}(
; SUMMARY-LABEL: define void @by_attribute(
; SUMMARY:       call void @unloved()
; MANDATORY-LABEL: define void @by_attribute(
; MANDATORY:       call void @unloved()
; MANDATORY-NEXT:  call void @work()
define void @by_attribute(i1 %c) {
  call void @large(i1 %c)
  call void @hinted(i1 %c)
  call void @straight()
  call void @unloved()
  call void @forced()
  ret void
}

; CHECK-LABEL: define void @smallest(
; USUAL-NEXT:  call void @middling()
; RAISED-NEXT: call void @work()
define void @smallest() minsize optsize {
  call void @middling()
  ret void
}

; CHECK-LABEL: define void @before_the_end(
; CHECK-NEXT:  call void @middling()
define void @before_the_end() {
  call void @middling()
  unreachable
}

; CHECK-LABEL: define void @seldom(
; CHECK:       weighted:
; CHECK-NEXT:  call void @middling()
; CHECK:       unordered:
; CHECK-NEXT:  call void @middling()
; CHECK:       fatal:
; CHECK-NEXT:  call void @middling()
; CHECK:       equal:
; CHECK-NEXT:  call void @work()
define void @seldom(i1 %c, float %x, ptr %s, ptr %t) {
  br i1 %c, label %weighted, label %second, !prof !0
weighted:
  call void @middling()
  ret void
second:
  %nan = fcmp uno float %x, 0.0
  br i1 %nan, label %unordered, label %third
unordered:
  call void @middling()
  ret void
third:
  %null = icmp eq ptr %s, null
  br i1 %null, label %fatal, label %fourth
fatal:
  call void @middling()
  br label %spin
spin:
  call void @complain()
  br i1 %c, label %spin, label %dead
dead:
  call void @abort()
  unreachable
fourth:
  %order = call i32 @strcmp(ptr %s, ptr %t)
  %same = icmp eq i32 %order, 0
  br i1 %same, label %equal, label %done
equal:
  call void @middling()
  br label %done
done:
  ret void
}

; A loop is expected to go round many times.
; CHECK-LABEL: define void @in_a_loop(
; CHECK-NOT:   call void @middling()
define void @in_a_loop(i1 %c, i1 %again) {
entry:
  br label %loop
loop:
  %n = phi i32 [ 0, %entry ], [ 0, %reset ], [ %next, %loop ]
  %next = add i32 %n, 1
  %full = icmp sgt i32 %next, 9
  br i1 %full, label %reset, label %loop
reset:
  call void @middling()
  br i1 %again, label %loop, label %done
done:
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 999}
