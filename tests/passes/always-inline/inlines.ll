; RUN: opt -passes=always-inline -S %s | FileCheck %s

; CHECK-NOT: define internal i32 @clamp
define internal i32 @clamp(i32 %v) alwaysinline {
entry:
  %low = icmp slt i32 %v, 0
  br i1 %low, label %floor, label %keep
floor:
  ret i32 0
keep:
  %doubled = call i32 @twice(i32 %v)
  ret i32 %doubled
}

; CHECK-LABEL: define i32 @twice(
define i32 @twice(i32 %n) alwaysinline {
  %sum = add i32 %n, %n
  ret i32 %sum
}

; CHECK-LABEL: define i32 @user(
; CHECK:      %low.i = icmp slt i32 %x, 0
; CHECK:      [[SUM:%sum.*]] = add i32 %x, %x
; CHECK:    clamp.exit:
; CHECK-NEXT: [[R:%r.*]] = phi i32 [ 0, %floor.i ], [ [[SUM]], %keep.i ]
; CHECK-NEXT: call i32 @endless(i32 [[R]])
define i32 @user(i32 %x) {
entry:
  %r = call i32 @clamp(i32 %x)
  %s = call i32 @endless(i32 %r)
  ret i32 %s
}

define i32 @endless(i32 %n) alwaysinline {
  %again = call i32 @endless(i32 %n)
  ret i32 %again
}
