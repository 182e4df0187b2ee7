; RUN: opt -passes=simplifycfg -S %s | FileCheck %s

declare void @work(i32)

; Both arms are cheap.
; CHECK-LABEL: @diamond(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %more = add nsw i32 %x, 1
; CHECK-NEXT:   %less = sub i32 %x, 1
; CHECK-NEXT:   %r = select i1 %c, i32 %more, i32 %less
; CHECK-NEXT:   ret i32 %r
define i32 @diamond(i1 %c, i32 %x) {
entry:
  br i1 %c, label %up, label %down
up:
  %more = add nsw i32 %x, 1
  br label %join
down:
  %less = sub i32 %x, 1
  br label %join
join:
  %r = phi i32 [ %more, %up ], [ %less, %down ]
  ret i32 %r
}

; A hoisted load may no longer promise that its value is defined.
; CHECK-LABEL: @load_loses_noundef(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %v = load i32, ptr %p, align 4
; CHECK-NEXT:   %spec.select = select i1 %c, i32 %v, i32 0
; CHECK-NEXT:   ret i32 %spec.select
define i32 @load_loses_noundef(i1 %c, ptr dereferenceable(4) align 4 %p) {
entry:
  br i1 %c, label %read, label %join
read:
  %v = load i32, ptr %p, align 4, !noundef !{}
  br label %join
join:
  %r = phi i32 [ %v, %read ], [ 0, %entry ]
  ret i32 %r
}

; The pointer is known to be aligned only on the path that loads.
; CHECK-LABEL: @load_needs_alignment(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br i1 %c, label %read, label %join
; CHECK:      read:
; CHECK-NEXT:   %v = load i32, ptr %p, align 4
; CHECK-NEXT:   br label %join
; CHECK:      join:
; CHECK-NEXT:   %r = phi i32 [ %v, %read ], [ 0, %entry ]
; CHECK-NEXT:   ret i32 %r
define i32 @load_needs_alignment(i1 %c, ptr dereferenceable(4) %p) {
entry:
  br i1 %c, label %read, label %join
read:
  %v = load i32, ptr %p, align 4
  br label %join
join:
  %r = phi i32 [ %v, %read ], [ 0, %entry ]
  ret i32 %r
}

; After a store to the same place, the second store can always run.
; CHECK-LABEL: @store_again(
; CHECK-NEXT: entry:
; CHECK-NEXT:   store i32 0, ptr %p, align 4
; CHECK-NEXT:   %spec.store.select = select i1 %c, i32 %x, i32 0
; CHECK-NEXT:   store i32 %spec.store.select, ptr %p, align 4
; CHECK-NEXT:   ret void
define void @store_again(i1 %c, ptr %p, i32 %x) {
entry:
  store i32 0, ptr %p, align 4
  br i1 %c, label %write, label %exit
write:
  store i32 %x, ptr %p, align 4
  br label %exit
exit:
  ret void
}

; But not if it promises more alignment.
; CHECK-LABEL: @store_more_aligned(
; CHECK-NEXT: entry:
; CHECK-NEXT:   store i32 0, ptr %p, align 1
; CHECK-NEXT:   br i1 %c, label %write, label %exit
; CHECK:      write:
; CHECK-NEXT:   store i32 %x, ptr %p, align 4
; CHECK-NEXT:   br label %exit
; CHECK:      exit:
; CHECK-NEXT:   ret void
define void @store_more_aligned(i1 %c, ptr %p, i32 %x) {
entry:
  store i32 0, ptr %p, align 1
  br i1 %c, label %write, label %exit
write:
  store i32 %x, ptr %p, align 4
  br label %exit
exit:
  ret void
}

; Two conditional stores become one, with the weaker alignment.
; CHECK-LABEL: @two_stores(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %spec.select = select i1 %q, i32 1, i32 2
; CHECK-NEXT:   %0 = xor i1 %q, true
; CHECK-NEXT:   %1 = or i1 %p, %0
; CHECK-NEXT:   br i1 %1, label %2, label %3
; CHECK:      2:
; CHECK-NEXT:   store i32 %spec.select, ptr %a, align 2
; CHECK-NEXT:   br label %3
; CHECK:      3:
; CHECK-NEXT:   ret void
define void @two_stores(i1 %p, i1 %q, ptr %a) {
entry:
  br i1 %p, label %one, label %middle
one:
  store i32 1, ptr %a, align 2
  br label %middle
middle:
  br i1 %q, label %exit, label %two
two:
  store i32 2, ptr %a, align 8
  br label %exit
exit:
  ret void
}

; The assumption makes the load safe, since nothing here can free memory.
; CHECK-LABEL: @assumed_readable(
; CHECK-NEXT: entry:
; CHECK-NEXT:   call void @llvm.assume(i1 true) [ "dereferenceable"(ptr %p, i64 4), "align"(ptr %p, i64 4) ]
; CHECK-NEXT:   %v = load i32, ptr %p, align 4
; CHECK-NEXT:   %spec.select = select i1 %c, i32 %v, i32 0
; CHECK-NEXT:   ret i32 %spec.select
define i32 @assumed_readable(i1 %c, ptr %p) nofree nosync {
entry:
  call void @llvm.assume(i1 true) [ "dereferenceable"(ptr %p, i64 4), "align"(ptr %p, i64 4) ]
  br i1 %c, label %read, label %join
read:
  %v = load i32, ptr %p, align 4
  br label %join
join:
  %r = phi i32 [ %v, %read ], [ 0, %entry ]
  ret i32 %r
}

; Here the call may have freed it.
; CHECK-LABEL: @maybe_freed(
; CHECK-NEXT: entry:
; CHECK-NEXT:   call void @llvm.assume(i1 true) [ "dereferenceable"(ptr %p, i64 4), "align"(ptr %p, i64 4) ]
; CHECK-NEXT:   call void @work(i32 0)
; CHECK-NEXT:   br i1 %c, label %read, label %join
; CHECK:      read:
; CHECK-NEXT:   %v = load i32, ptr %p, align 4
; CHECK-NEXT:   br label %join
; CHECK:      join:
; CHECK-NEXT:   %r = phi i32 [ %v, %read ], [ 0, %entry ]
; CHECK-NEXT:   ret i32 %r
define i32 @maybe_freed(i1 %c, ptr %p) {
entry:
  call void @llvm.assume(i1 true) [ "dereferenceable"(ptr %p, i64 4), "align"(ptr %p, i64 4) ]
  call void @work(i32 0)
  br i1 %c, label %read, label %join
read:
  %v = load i32, ptr %p, align 4
  br label %join
join:
  %r = phi i32 [ %v, %read ], [ 0, %entry ]
  ret i32 %r
}
