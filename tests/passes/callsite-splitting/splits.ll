; RUN: opt -passes=callsite-splitting -S %s | FileCheck %s
; A call is copied to where more is known of its arguments.

define i32 @callee(ptr %p, i32 %n) {
  store i32 %n, ptr %p
  ret i32 %n
}

; CHECK-LABEL: @tested(
; CHECK:       entry.split:
; CHECK:       call i32 @callee(ptr null, i32 %n)
; CHECK:       second.split:
; CHECK:       call i32 @callee(ptr nonnull %p, i32 1)
; CHECK:       either:
; CHECK-NEXT:  [[DOUBLE:%.*]] = phi i32
; CHECK-NEXT:  %phi.call = phi i32
; CHECK-NEXT:  add i32 %phi.call, [[DOUBLE]]
define i32 @tested(ptr %p, i32 %n) {
entry:
  %null = icmp eq ptr %p, null
  br i1 %null, label %either, label %second
second:
  %other = icmp ne i32 %n, 1
  br i1 %other, label %done, label %either
either:
  %double = shl i32 %n, 1
  %r = call i32 @callee(ptr %p, i32 %n)
  %sum = add i32 %r, %double
  ret i32 %sum
done:
  ret i32 0
}

; CHECK-LABEL: @chosen(
; CHECK:       [[R:%.*]] = musttail call i32 @callee(ptr %p, i32 3)
; CHECK-NEXT:  ret i32 [[R]]
; CHECK:       musttail call i32 @callee(ptr %p, i32 4)
; CHECK-NOT:   phi
define i32 @chosen(ptr %p, i32 %n) {
entry:
  %small = icmp ult i32 %n, 10
  br i1 %small, label %join, label %large
large:
  br label %join
join:
  %k = phi i32 [ 3, %entry ], [ 4, %large ]
  %r = musttail call i32 @callee(ptr %p, i32 %k)
  ret i32 %r
}

; CHECK-LABEL: @too_much_above(
; CHECK-NOT:   split
define i32 @too_much_above(ptr %p, i32 %n) {
entry:
  %zero = icmp eq i32 %n, 0
  br i1 %zero, label %join, label %other
other:
  br label %join
join:
  %a = add i32 %n, 1
  %b = add i32 %a, 1
  %c = add i32 %b, 1
  %d = add i32 %c, 1
  %e = add i32 %d, 1
  %r = call i32 @callee(ptr %p, i32 %n)
  ret i32 %e
}
