; RUN: opt -passes=simplifycfg -S %s 2> %t | FileCheck %s
; RUN: FileCheck %s --check-prefix=NOTE < %t
; IRLAB-ONLY: LLVM 22 miscompiles each of these functions.

declare void @work()
declare void @may_spin() nounwind memory(none)

; Where %r was undef it must not become %x, which may be poison.
; CHECK-LABEL: @undef_stays(
; CHECK: phi i32 {{.*}}[ undef,
; NOTE: may be poison on a path where it is only undef
define i32 @undef_stays(i32 %k, i32 %x) {
entry:
  switch i32 %k, label %exit [ i32 1, label %pass
                               i32 2, label %busy ]
pass:
  br label %exit
busy:
  call void @work()
  br label %exit
exit:
  %r = phi i32 [ undef, %entry ], [ %x, %pass ], [ 0, %busy ]
  ret i32 %r
}

; CHECK-LABEL: @stays_atomic(
; CHECK: store atomic i32 {{.*}} unordered, align 4
; CHECK-NOT: store
; NOTE: is atomic as they are; opt makes it a plain one
define void @stays_atomic(i1 %p, i1 %q, ptr %a) {
entry:
  br i1 %p, label %one, label %middle
one:
  store atomic i32 1, ptr %a unordered, align 4
  br label %middle
middle:
  br i1 %q, label %two, label %exit
two:
  store atomic i32 2, ptr %a unordered, align 4
  br label %exit
exit:
  ret void
}

; If the call never returns, the first store must still have happened.
; CHECK-LABEL: @store_before_spinning(
; CHECK: store i32 1
; CHECK: call void @may_spin()
; NOTE: may not return, and then the first store would be lost
define void @store_before_spinning(i1 %p, i1 %q, ptr %a) {
entry:
  br i1 %p, label %one, label %middle
one:
  store i32 1, ptr %a
  br label %middle
middle:
  call void @may_spin()
  br i1 %q, label %two, label %exit
two:
  store i32 2, ptr %a
  br label %exit
exit:
  ret void
}

; The condition itself is a division, and must stay behind its guard.
; CHECK-LABEL: @dividing_condition(
; CHECK: br i1 %safe
; CHECK: udiv
; NOTE: %q could divide by zero on the other path
define void @dividing_condition(i1 %safe, i1 %a, i1 %b) {
entry:
  br i1 %safe, label %test, label %exit
test:
  %q = udiv i1 %a, %b
  br i1 %q, label %yes, label %exit
yes:
  call void @work()
  br label %exit
exit:
  ret void
}
