; RUN: opt -passes=nary-reassociate -S %s | FileCheck %s

declare void @keep(i32)
declare void @keep.pointer(ptr)

; CHECK-LABEL: @product(
; CHECK:      call void @keep
; CHECK-NEXT: %volume = mul i32 %side, %w
; CHECK-NEXT: ret
define i32 @product(i32 %w, i32 %h, i32 %d) {
  %side = mul i32 %d, %h
  call void @keep(i32 %side)
  %front = mul i32 %w, %h
  %volume = mul i32 %front, %d
  ret i32 %volume
}

; The reused sum may overflow where the original did not, so it loses its flags.
; CHECK-LABEL: @weakened(
; CHECK: %xz = add i32 %x, %z
; CHECK: %xyz = add i32 %xz, %y
define i32 @weakened(i32 %x, i32 %y, i32 %z) {
  %xz = add nuw nsw i32 %x, %z
  call void @keep(i32 %xz)
  %xy = add i32 %x, %y
  %xyz = add i32 %xy, %z
  ret i32 %xyz
}

; CHECK-LABEL: @not_on_every_path(
; CHECK: %xyz = add i32 %xy, %z
define i32 @not_on_every_path(i1 %c, i32 %x, i32 %y, i32 %z) {
entry:
  br i1 %c, label %side, label %join
side:
  %xz = add i32 %x, %z
  call void @keep(i32 %xz)
  br label %join
join:
  %xy = add i32 %x, %y
  %xyz = add i32 %xy, %z
  ret i32 %xyz
}

; CHECK-LABEL: @long_form_minimum(
; CHECK: %all.nary = call i32 @llvm.smin.i32(i32 %xz, i32 %y)
define i32 @long_form_minimum(i32 %x, i32 %y, i32 %z) {
  %xz = call i32 @llvm.smin.i32(i32 %z, i32 %x)
  call void @keep(i32 %xz)
  %less = icmp slt i32 %x, %y
  %xy = select i1 %less, i32 %x, i32 %y
  %all = call i32 @llvm.smin.i32(i32 %xy, i32 %z)
  ret i32 %all
}

; One row is four elements, so the step from the earlier address is scaled.
; CHECK-LABEL: @rows(
; CHECK:      [[WIDE:%.*]] = sext i32 %down to i64
; CHECK-NEXT: [[STEP:%.*]] = mul i64 [[WIDE]], 4
; CHECK-NEXT: %below = getelementptr i16, ptr %cell, i64 [[STEP]]
define ptr @rows(ptr %grid, i32 %row, i32 %down, i64 %column) {
  %cell = getelementptr [4 x i16], ptr %grid, i32 %row, i64 %column
  call void @keep.pointer(ptr %cell)
  %sum = add nsw i32 %row, %down
  %below = getelementptr [4 x i16], ptr %grid, i32 %sum, i64 %column
  ret ptr %below
}

; Without nsw the narrow sum may wrap before it is widened.
; CHECK-LABEL: @may_wrap(
; CHECK: %next = getelementptr i16, ptr %p, i32 %sum
define ptr @may_wrap(ptr %p, i32 %i, i32 %j) {
  %first = getelementptr i16, ptr %p, i32 %i
  call void @keep.pointer(ptr %first)
  %sum = add i32 %i, %j
  %next = getelementptr i16, ptr %p, i32 %sum
  ret ptr %next
}

; An operand that never wins makes the inner call equal to its other operand. The pass must end.
; CHECK-LABEL: @identity(
; CHECK: ret i8
define i8 @identity(i8 %x, i8 %y) {
  %high = call i8 @llvm.smax.i8(i8 %x, i8 %y)
  %same = call i8 @llvm.smin.i8(i8 127, i8 %y)
  %low = call i8 @llvm.smin.i8(i8 %high, i8 %same)
  ret i8 %low
}
