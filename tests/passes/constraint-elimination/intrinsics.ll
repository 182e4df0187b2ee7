; RUN: opt -passes=constraint-elimination -S %s | FileCheck %s
; Intrinsics both give facts and are settled by them.

; CHECK-LABEL: @settled(
; CHECK: sub i8 %b, %a
; CHECK: call void @use(i8 %a, i8 %b, i8 -1, i1 false)
define void @settled(i8 %a, i8 %b) {
  %from = icmp sge i8 %a, 0
  call void @llvm.assume(i1 %from)
  %less = icmp slt i8 %a, %b
  call void @llvm.assume(i1 %less)
  %least = call i8 @llvm.smin.i8(i8 %a, i8 %b)
  %most = call i8 @llvm.umax.i8(i8 %a, i8 %b)
  %order = call i8 @llvm.scmp.i8.i8(i8 %a, i8 %b)
  %pair = call { i8, i1 } @llvm.ssub.with.overflow.i8(i8 %b, i8 %a)
  %difference = extractvalue { i8, i1 } %pair, 0
  %overflows = extractvalue { i8, i1 } %pair, 1
  call void @use(i8 %least, i8 %most, i8 %order, i1 %overflows)
  ret void
}

; CHECK-LABEL: @results(
; CHECK: call void @all(i1 true, i1 true, i1 true)
define void @results(i8 noundef %a, i8 noundef %b) {
  %least = call i8 @llvm.umin.i8(i8 %a, i8 %b)
  %rest = call i8 @llvm.usub.sat.i8(i8 %least, i8 1)
  %size = call i8 @llvm.abs.i8(i8 %a, i1 true)
  %r1 = icmp ule i8 %rest, %b
  %r2 = icmp sge i8 %size, %a
  %r3 = icmp sge i8 %size, 0
  call void @all(i1 %r1, i1 %r2, i1 %r3)
  ret void
}

declare void @use(i8, i8, i8, i1)
declare void @all(i1, i1, i1)
