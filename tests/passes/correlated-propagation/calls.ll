; RUN: opt -passes=correlated-propagation -S %s | FileCheck %s
; Intrinsics whose work the ranges have done, and arguments that are not null.

; CHECK-LABEL: @intrinsics(
; CHECK-NEXT: %b1 = sub nsw i8 0, %minus
; CHECK-NEXT: %c = call i8 @llvm.abs.i8(i8 %near, i1 true)
; CHECK-NEXT: call void @use(i8 %plus, i8 %b1, i8 %c)
; CHECK-NEXT: call void @use(i8 1, i8 -1, i8 0)
; CHECK-NEXT: [[I:%.*]] = call i8 @llvm.umin.i8(i8 %plus, i8 5)
; CHECK-NEXT: call void @use(i8 %plus, i8 %plus, i8 [[I]])
define void @intrinsics(i8 range(i8 1, 10) %plus, i8 range(i8 -9, 0) %minus, i8 range(i8 -9, 9) %near) {
  %a = call i8 @llvm.abs.i8(i8 %plus, i1 false)
  %b = call i8 @llvm.abs.i8(i8 %minus, i1 false)
  %c = call i8 @llvm.abs.i8(i8 %near, i1 false)
  call void @use(i8 %a, i8 %b, i8 %c)
  %d = call i8 @llvm.scmp.i8.i8(i8 %plus, i8 %minus)
  %e = call i8 @llvm.ucmp.i8.i8(i8 %plus, i8 %minus)
  %f = call i8 @llvm.ucmp.i8.i8(i8 3, i8 3)
  call void @use(i8 %d, i8 %e, i8 %f)
  %g = call i8 @llvm.smax.i8(i8 %minus, i8 %plus)
  %h = call i8 @llvm.umin.i8(i8 %plus, i8 %minus)
  %i = call i8 @llvm.smin.i8(i8 %plus, i8 5)
  call void @use(i8 %g, i8 %h, i8 %i)
  ret void
}

; CHECK-LABEL: @checks(
; CHECK-NEXT: add nuw nsw i8 %x, 1
; CHECK-NEXT: call i8 @llvm.usub.sat.i8(
; CHECK-NEXT: mul nuw nsw i8 %x, 2
; CHECK-NEXT: insertvalue { i8, i1 } { i8 poison, i1 false }
define { i8, i1 } @checks(i8 range(i8 0, 10) %x) {
  %a = call i8 @llvm.sadd.sat.i8(i8 %x, i8 1)
  %b = call i8 @llvm.usub.sat.i8(i8 %x, i8 1)
  %r = call { i8, i1 } @llvm.umul.with.overflow.i8(i8 %x, i8 2)
  ret { i8, i1 } %r
}

; CHECK-LABEL: @arguments(
; CHECK: call void @take(ptr nonnull %tested, ptr nonnull %read, ptr %other) [ "deopt"(i1 false) ]
define void @arguments(ptr %tested, ptr %read, ptr %other) {
  %byte = load i8, ptr %read
  %null = icmp eq ptr %tested, null
  br i1 %null, label %no, label %yes
yes:
  call void @take(ptr %tested, ptr %read, ptr %other) [ "deopt"(i1 %null) ]
  ret void
no:
  ret void
}

declare void @use(i8, i8, i8)
declare void @take(ptr, ptr, ptr)
