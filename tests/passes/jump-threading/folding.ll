; RUN: opt -passes=jump-threading -S %s | FileCheck %s
; A branch that goes one way on every path needs no copy.

; CHECK-LABEL: @constants(
; CHECK-NEXT: c:
; CHECK-NEXT: ret i8 1
define i8 @constants() {
entry:
  %t = icmp eq i8 1, 1
  br i1 %t, label %b, label %no
b:
  %f = freeze i1 undef
  br i1 %f, label %no, label %c
c:
  ret i8 1
no:
  ret i8 0
dead:
  br label %no
}

; CHECK-LABEL: @by_range(
; CHECK-NOT: %again
; CHECK: ret i1 true
define i1 @by_range(i8 %x) {
entry:
  %t = icmp ult i8 %x, 5
  br i1 %t, label %b, label %no
b:
  %again = icmp ult i8 %x, 9
  br i1 %again, label %yes, label %no
yes:
  ret i1 %again
no:
  ret i1 false
}

; CHECK-LABEL: @implied(
; CHECK-NEXT: entry:
; CHECK-NEXT: icmp
; CHECK-NEXT: br i1 %t, label %yes, label %no
define i8 @implied(i8 %x, i8 %y) {
entry:
  %t = icmp ult i8 %x, %y
  br i1 %t, label %b, label %no
b:
  %again = icmp ule i8 %x, %y
  br i1 %again, label %yes, label %no
yes:
  ret i8 1
no:
  ret i8 0
}

; CHECK-LABEL: @all_paths_agree(
; CHECK-NOT: switch
; CHECK: ret i8 1
define i8 @all_paths_agree(i1 %c) {
entry:
  br i1 %c, label %left, label %join
left:
  br label %join
join:
  %p = phi i8 [ 1, %left ], [ 2, %entry ]
  switch i8 %p, label %yes [ i8 0, label %no ]
yes:
  ret i8 1
no:
  ret i8 0
}
