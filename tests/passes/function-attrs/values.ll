; RUN: opt -passes=function-attrs -S %s | FileCheck %s
; RUN: opt -passes='function-attrs<skip-non-recursive-function-attrs>' -S %s | FileCheck %s --check-prefix=EARLY
; What becomes of a pointer argument, and what is known of a result.

@kept = global ptr null
declare noalias ptr @malloc(i64)
declare void @needs(ptr nonnull noundef)
declare void @reads(ptr readonly captures(none))

; CHECK: @uses(ptr readonly captures(none) %a, ptr writeonly captures(address_is_null) %b, ptr readnone returned captures(ret: address, provenance) %c, ptr %d)
define ptr @uses(ptr %a, ptr %b, ptr %c, ptr %d) {
  call void @reads(ptr %a)
  store ptr %d, ptr @kept
  %null = icmp eq ptr %b, null
  br i1 %null, label %done, label %write
write:
  store i32 0, ptr %b
  br label %done
done:
  ret ptr %c
}

; CHECK: @fill(ptr captures(none) initializes((0, 4), (8, 24)) %p,
; EARLY: @fill(ptr captures(none) %p, i1 %c) {
define void @fill(ptr %p, i1 %c) {
  %second = getelementptr i8, ptr %p, i64 4
  %old = load i32, ptr %second
  store i64 0, ptr %p
  %rest = getelementptr i8, ptr %p, i64 8
  br i1 %c, label %short, label %long
short:
  call void @llvm.memset.p0.i64(ptr %rest, i8 0, i64 16, i1 false)
  ret void
long:
  call void @llvm.memset.p0.i64(ptr %rest, i8 0, i64 32, i1 false)
  ret void
}

; CHECK: @fill_further(ptr captures(none) initializes((8, 12), (16, 32)) %p)
define void @fill_further(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 8
  call void @fill(ptr %q, i1 true)
  ret void
}

; CHECK: @ping(ptr readonly captures(none) %p)
; CHECK: @pong(ptr readonly captures(none) %p)
define i32 @ping(ptr %p) {
  %v = call i32 @pong(ptr %p)
  ret i32 %v
}
define i32 @pong(ptr %p) {
  call i32 @ping(ptr %p)
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK: @passes_on(ptr nonnull %p)
define void @passes_on(ptr %p) {
  call void @needs(ptr %p)
  ret void
}

; CHECK: define noalias ptr @fresh(
define ptr @fresh() {
  %p = call ptr @malloc(i64 4)
  %null = icmp eq ptr %p, null
  %r = select i1 %null, ptr null, ptr %p
  ret ptr %r
}

; CHECK: define ptr @remembered(
define ptr @remembered() {
  %p = call ptr @malloc(i64 4)
  store ptr %p, ptr @kept
  ret ptr %p
}

; CHECK: define nonnull ptr @eventually(
define ptr @eventually(i1 %c) {
  br i1 %c, label %again, label %found
again:
  %p = call ptr @eventually(i1 false)
  %q = getelementptr inbounds i8, ptr %p, i64 0
  ret ptr %q
found:
  ret ptr @kept
}

; CHECK: define noundef range(i32 0, 10) i32 @in_range(
define range(i32 0, 10) i32 @in_range() {
  ret i32 3
}

; CHECK: define range(i32 0, 10) i32 @perhaps_outside(
define range(i32 0, 10) i32 @perhaps_outside(i32 noundef %x) {
  ret i32 %x
}
