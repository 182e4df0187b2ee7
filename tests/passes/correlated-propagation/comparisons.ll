; RUN: opt -passes=correlated-propagation -S %s | FileCheck %s
; A comparison is settled, or loses its signs, by the tests that lead to it.

; CHECK-LABEL: @nested(
; CHECK: small:
; CHECK-NEXT: %open = icmp samesign ult i32 %x, 5
define void @nested(i32 %x) {
entry:
  %c = icmp ult i32 %x, 10
  br i1 %c, label %small, label %large
small:
  %settled = icmp slt i32 %x, 100
  %open = icmp slt i32 %x, 5
  call void @use(i1 %settled, i1 %open)
  ret void
large:
  ret void
}

; 5 lies between 1 and 9, but neither edge brings it.
; CHECK-LABEL: @hole(
; CHECK: ret i1 false
define i1 @hole(i1 %c) {
entry:
  br i1 %c, label %left, label %join
left:
  br label %join
join:
  %x = phi i8 [ 1, %entry ], [ 9, %left ]
  %r = icmp eq i8 %x, 5
  ret i1 %r
}

; CHECK-LABEL: @two_variables(
; CHECK: ret i1 true
define i1 @two_variables(i8 %a, i8 %b) {
  %low = and i8 %a, 15
  %high = or i8 %b, 16
  %r = icmp ult i8 %low, %high
  ret i1 %r
}

; CHECK-LABEL: @counter(
; CHECK: %next = add nuw nsw i32 %i, 1
; CHECK: call void @use(i1 true, i1 false)
define void @counter(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, 100
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  %fits = icmp sle i32 %next, 100
  %zero = icmp eq i32 %next, 0
  call void @use(i1 %fits, i1 %zero)
  br label %loop
done:
  ret void
}

; An assumption settles later tests, but not its own.
; CHECK-LABEL: @assumed(
; CHECK: call void @llvm.assume(i1 %known)
; CHECK-NEXT: ret i1 false
define i1 @assumed(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 -1
  %known = icmp ne ptr %q, null
  call void @llvm.assume(i1 %known)
  %r = icmp eq ptr %q, null
  ret i1 %r
}

; CHECK-LABEL: @returned_test(
; CHECK: yes:
; CHECK-NEXT: ret i1 true
define i1 @returned_test(i32 %x) {
entry:
  %early = icmp sgt i32 %x, 0
  %c = icmp sgt i32 %x, 7
  br i1 %c, label %yes, label %no
yes:
  ret i1 %early
no:
  ret i1 %early
}

declare void @use(i1, i1)
