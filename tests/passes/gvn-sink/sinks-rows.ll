; RUN: opt -passes=gvn-sink -S %s | FileCheck %s

; Operands that differ get a phi, and the merged instruction keeps the flags that both had.
; CHECK-LABEL: @flags(
; CHECK:      join:
; CHECK-NEXT:   %y.sink = phi i32 [ %y, %right ], [ %x, %left ]
; CHECK-NEXT:   %r = shl nuw i32 %y.sink, 1
; CHECK-NEXT:   store i32 %r, ptr %p
define void @flags(i1 %c, i32 %x, i32 %y, ptr %p) {
entry:
  br i1 %c, label %left, label %right
left:
  %l = shl nuw i32 %x, 1
  store i32 %l, ptr %p
  br label %join
right:
  %r = shl nuw nsw i32 %y, 1
  store i32 %r, ptr %p
  br label %join
join:
  ret void
}

; Ranges are united, and a claim that only one load made is dropped.
; CHECK-LABEL: @metadata(
; CHECK:      join:
; CHECK-NEXT:   %q.sink = phi ptr
; CHECK-NEXT:   %r = load i8, ptr %q.sink, align 1, !range [[BOTH:![0-9]+]]{{$}}
; CHECK-NEXT:   %wide.r = zext i8 %r to i32
; CHECK-NEXT:   ret i32 %wide.r
define i32 @metadata(i1 %c, ptr %p, ptr %q) {
entry:
  br i1 %c, label %left, label %right
left:
  %l = load i8, ptr %p, !range !{i8 0, i8 4}
  %wide.l = zext i8 %l to i32
  br label %join
right:
  %r = load i8, ptr %q, !range !{i8 2, i8 9}, !noundef !{}
  %wide.r = zext i8 %r to i32
  br label %join
join:
  %v = phi i32 [ %wide.l, %left ], [ %wide.r, %right ]
  ret i32 %v
}

; Two of three predecessors end alike, so they get a block of their own.
; CHECK-LABEL: @some(
; CHECK:      join.gvnsink.split:
; CHECK-NEXT:   load
; CHECK-NEXT:   xor
; CHECK-NEXT:   store
; CHECK-NEXT:   br label %join
define void @some(i8 %k, ptr %p) {
entry:
  switch i8 %k, label %other [ i8 0, label %left
                               i8 1, label %right ]
left:
  %l = load i16, ptr %p
  %not.l = xor i16 %l, -1
  store i16 %not.l, ptr %p
  br label %join
right:
  %r = load i16, ptr %p
  %not.r = xor i16 %r, -1
  store i16 %not.r, ptr %p
  br label %join
other:
  br label %join
join:
  ret void
}

; CHECK: [[BOTH]] = !{i8 0, i8 9}
