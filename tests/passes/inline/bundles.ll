; RUN: opt -passes=inline -S %s | FileCheck %s
; What the call carries besides its arguments is passed on to the copy.

declare void @work()
declare void @together() convergent
declare void @print(ptr, ...)
declare i32 @source()

define i32 @speculating(i1 %ok) {
  call void @work() [ "deopt"(i32 2) ]
  br i1 %ok, label %fast, label %slow
fast:
  ret i32 1
slow:
  %r = call i32 (...) @llvm.experimental.deoptimize.i32() [ "deopt"(i32 3) ]
  ret i32 %r
}

; CHECK-LABEL: define i64 @both_frames(
; CHECK:       call void @work() [ "deopt"(i32 1, i32 2) ]
; CHECK:       [[R:%.*]] = call i64 (...) @llvm.experimental.deoptimize.i64() [ "deopt"(i32 1, i32 3) ]
; CHECK-NEXT:  ret i64 [[R]]
define i64 @both_frames(i1 %ok) {
  %r = call i32 @speculating(i1 %ok) [ "deopt"(i32 1) ]
  %wide = zext i32 %r to i64
  ret i64 %wide
}

define void @lockstep() convergent {
  %entered = call token @llvm.experimental.convergence.entry()
  call void @together() [ "convergencectrl"(token %entered) ]
  ret void
}

; CHECK-LABEL: define void @same_threads(
; CHECK:       call void @together() [ "convergencectrl"(token %here) ]
define void @same_threads() {
  %here = call token @llvm.experimental.convergence.anchor()
  call void @lockstep() [ "convergencectrl"(token %here) ]
  ret void
}

define void @thunk(ptr %format, ...) {
  musttail call void (ptr, ...) @print(ptr %format, ...)
  ret void
}

; CHECK-LABEL: define void @forwards(
; CHECK-NEXT:  {{^ *}}call void (ptr, ...) @print(ptr null, i32 signext 1)
define void @forwards() {
  call void (ptr, ...) @thunk(ptr null, i32 signext 1)
  ret void
}

define i1 @ordinary(double %x) {
  %y = fadd double %x, 1.0
  %less = fcmp olt double %y, 2.0
  ret i1 %less
}

; CHECK-LABEL: define i1 @strict(
; CHECK-NEXT:  constrained.fadd.f64(double %x, double 1.{{.*}}, metadata !"round.tonearest", metadata !"fpexcept.ignore")
; CHECK-NEXT:  constrained.fcmp.f64(double %y.i, double 2.{{.*}}, metadata !"olt", metadata !"fpexcept.ignore")
define i1 @strict(double %x) strictfp {
  %r = call i1 @ordinary(double %x) strictfp
  ret i1 %r
}

define i32 @digit(ptr %p) {
  store i32 0, ptr %p
  call void @work(), !callsite !1
  %r = call range(i32 0, 10) i32 @source()
  ret i32 %r
}

; CHECK-LABEL: define i32 @annotated(
; CHECK-NEXT:  store i32 0, ptr %p, align 4, !llvm.access.group
; CHECK-NEXT:  call void @work(), {{.*}}!callsite [[STACK:![0-9]+]]
; CHECK-NEXT:  call range(i32 5, 10) i32 @source()
; CHECK:       [[STACK]] = !{i64 1, i64 2}
define i32 @annotated(ptr %p) {
  %r = call range(i32 5, 20) i32 @digit(ptr %p), !llvm.access.group !0, !callsite !2
  ret i32 %r
}

!0 = distinct !{}
!1 = !{i64 1}
!2 = !{i64 2}
