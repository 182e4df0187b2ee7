; RUN: opt -passes=gvn-sink -S %s | FileCheck %s
; In each function the two tails look alike, but must not or should not become one.

declare void @one()
declare void @other()
declare void @three(i64, i64, i64)

; CHECK-LABEL: @volatile_and_plain(
; CHECK:      join:
; CHECK-NEXT:   ret void
define void @volatile_and_plain(i1 %c, ptr %p, ptr %q, i64 %n) {
entry:
  br i1 %c, label %left, label %right
left:
  store volatile i64 %n, ptr %p
  br label %join
right:
  store i64 %n, ptr %p
  br label %join
join:
  ret void
}

; CHECK-LABEL: @two_alignments(
; CHECK:      join:
; CHECK-NEXT:   ret void
define void @two_alignments(i1 %c, ptr %p, ptr %q, i64 %n) {
entry:
  br i1 %c, label %left, label %right
left:
  store i64 %n, ptr %p, align 8
  br label %join
right:
  store i64 %n, ptr %p, align 1
  br label %join
join:
  ret void
}

; CHECK-LABEL: @atomic(
; CHECK:      join:
; CHECK-NEXT:   ret void
define void @atomic(i1 %c, ptr %p, ptr %q, i64 %n) {
entry:
  br i1 %c, label %left, label %right
left:
  store atomic i64 %n, ptr %p release, align 8
  br label %join
right:
  store atomic i64 %n, ptr %p release, align 8
  br label %join
join:
  ret void
}

; CHECK-LABEL: @two_callees(
; CHECK:      join:
; CHECK-NEXT:   ret void
define void @two_callees(i1 %c, ptr %p, ptr %q, i64 %n) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @one()
  br label %join
right:
  call void @other()
  br label %join
join:
  ret void
}

; CHECK-LABEL: @too_many_phis(
; CHECK:      join:
; CHECK-NEXT:   ret void
define void @too_many_phis(i1 %c, ptr %p, ptr %q, i64 %n) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @three(i64 1, i64 2, i64 3)
  br label %join
right:
  call void @three(i64 4, i64 5, i64 6)
  br label %join
join:
  ret void
}

; CHECK-LABEL: @element_types(
; CHECK:      join:
; CHECK-NEXT:   ret void
define void @element_types(i1 %c, ptr %p, ptr %q, i64 %n) {
entry:
  br i1 %c, label %left, label %right
left:
  %l = getelementptr i8, ptr %p, i64 %n
  store ptr %l, ptr %q
  br label %join
right:
  %r = getelementptr i32, ptr %p, i64 %n
  store ptr %r, ptr %q
  br label %join
join:
  ret void
}

; CHECK-LABEL: @struct_fields(
; CHECK:      join:
; CHECK-NEXT:   ret void
define void @struct_fields(i1 %c, ptr %p, ptr %q, i64 %n) {
entry:
  br i1 %c, label %left, label %right
left:
  %l = getelementptr { i8, i8, i8 }, ptr %p, i64 0, i32 1
  store ptr %l, ptr %q
  br label %join
right:
  %r = getelementptr { i8, i8, i8 }, ptr %p, i64 0, i32 2
  store ptr %r, ptr %q
  br label %join
join:
  ret void
}
