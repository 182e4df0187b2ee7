; RUN: opt -passes=argpromotion -S %s | FileCheck %s
; The loads of an internal function move to its callers, if they would read the same there.

@global = global i32 0
declare void @unknown()
declare void @keep(ptr)

; CHECK: @sum(i32 %p.0.val, i32 %p.4.val, i8 %other.0.val, i32 %n)
; CHECK-NEXT: %s = add i32 %p.0.val, %p.4.val
define internal i32 @sum(ptr %p, ptr %other, ptr %unused, i32 %n) {
  %q = getelementptr i32, ptr %p, i64 1
  %a = load i32, ptr %p, !range !0, !noundef !{}
  %b = load i32, ptr %q
  load i8, ptr %other
  %s = add i32 %a, %b
  ret i32 %s
}

; CHECK: @twice_removed(<4 x i32> %pp.0.val.0.val) [[WIDE:#[0-9]+]]
define internal <4 x i32> @twice_removed(ptr %pp) "min-legal-vector-width"="0" {
  %p = load ptr, ptr %pp
  %v = load <4 x i32>, ptr %p
  ret <4 x i32> %v
}

; CHECK: @owns_copy(i32 %p.0.val)
; CHECK-NEXT: ret i32 1
define internal i32 @owns_copy(ptr byval(i32) align 4 %p) {
  store i32 1, ptr %p
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK: @sometimes(i1 %c, i32 %safe.0.val, ptr %unsafe)
define internal i32 @sometimes(i1 %c, ptr %safe, ptr %unsafe) {
  br i1 %c, label %load, label %skip
load:
  %a = load i32, ptr %safe
  %b = load i32, ptr %unsafe
  %r = call i32 @sometimes(i1 false, ptr %safe, ptr %unsafe) memory(read)
  ret i32 %a
skip:
  ret i32 0
}

; CHECK: @stays(ptr noalias %out, ptr %kept, ptr %wide, ptr %device, ptr %overlapping, ptr %late)
define internal void @stays(ptr sret(i32) %out, ptr %kept, ptr %wide, ptr %device, ptr %overlapping, ptr %late) {
  load i8, ptr %wide
  %second = getelementptr i8, ptr %wide, i64 1
  load i8, ptr %second
  %third = getelementptr i8, ptr %wide, i64 2
  load i8, ptr %third
  load i32, ptr %overlapping
  %inside = getelementptr i8, ptr %overlapping, i64 2
  load i16, ptr %inside
  load volatile i32, ptr %device
  store i32 0, ptr @global
  br label %next
next:
  load i32, ptr %late
  store i32 0, ptr %out
  call void @keep(ptr %kept)
  ret void
}

; CHECK: @handed_out(ptr %p)
define internal void @handed_out(ptr %p) {
  ret void
}

; CHECK-LABEL: @caller(
; CHECK-NEXT:  %p.val = load i32, ptr %p, align 4, !range
; CHECK-NEXT:  [[AT:%.*]] = getelementptr i8, ptr %p, i64 4
; CHECK-NEXT:  [[B:%.*]] = load i32, ptr [[AT]]
; CHECK:       %s = call i32 @sum(i32 %p.val, i32 [[B]], i8 %global.val, i32 7)
define i32 @caller(ptr %p, i1 %c) {
  %s = call i32 @sum(ptr %p, ptr @global, ptr null, i32 7)
  call <4 x i32> @twice_removed(ptr %p)
  call i32 @owns_copy(ptr byval(i32) align 4 %p)
  call i32 @sometimes(i1 %c, ptr @global, ptr %p)
  call void @stays(ptr sret(i32) %p, ptr %p, ptr %p, ptr %p, ptr %p, ptr @global)
  call void @keep(ptr @handed_out)
  ret i32 %s
}

; CHECK: attributes [[WIDE]] = { "min-legal-vector-width"="128" }
!0 = !{i32 0, i32 10}
