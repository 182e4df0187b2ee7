; RUN: opt -passes=jump-threading -S %s | FileCheck %s
; A path that settles a branch goes past it, through a copy of the block.

; The copy of %sum meets the original in a new phi.
; CHECK-LABEL: @constant_in_phi(
; CHECK: join.thread:
; CHECK-NEXT: call void @a()
; CHECK-NEXT: br label %yes
; CHECK: yes:
; CHECK-NEXT: phi i32 [ 11, %join.thread ], [ %sum, %join ]
define i32 @constant_in_phi(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @a()
  br label %join
right:
  call void @b()
  br label %join
join:
  %p = phi i32 [ 1, %left ], [ %x, %right ]
  %sum = add i32 %p, 10
  %t = icmp slt i32 %sum, 20
  br i1 %t, label %yes, label %no
yes:
  ret i32 %sum
no:
  ret i32 0
}

; CHECK-LABEL: @tested_before(
; CHECK: call void @a()
; CHECK-NEXT: br label %yes
define void @tested_before(i32 %x, i1 %d) {
entry:
  %big = icmp sgt i32 %x, 10
  br i1 %big, label %left, label %join
left:
  call void @a()
  br label %join
join:
  %offset = add i32 %x, -3
  %small = icmp ult i32 %offset, 4
  %both = and i1 %small, %d
  br i1 %both, label %no, label %yes
yes:
  call void @b()
  ret void
no:
  ret void
}

; Two paths with one outcome share a copy.
; CHECK-LABEL: @shared_copy(
; CHECK: switch i8 %k, label %join [
; CHECK-NEXT: i8 0, label %one
; CHECK-NEXT: i8 1, label %one
; CHECK-NEXT: i8 2, label %other
define i8 @shared_copy(i8 %k, i8 %x) {
entry:
  switch i8 %k, label %join [ i8 0, label %p
                              i8 1, label %q
                              i8 2, label %r ]
p:
  br label %join
q:
  br label %join
r:
  br label %join
join:
  %v = phi i8 [ %x, %entry ], [ 1, %p ], [ 1, %q ], [ 9, %r ]
  %wide = zext i8 %v to i32
  %frozen = freeze i32 %wide
  switch i32 %frozen, label %other [ i32 1, label %one
                                     i32 2, label %two ]
one:
  ret i8 10
two:
  ret i8 20
other:
  ret i8 30
}

; CHECK-LABEL: @two_blocks(
; CHECK: first.thread:
define void @two_blocks(i1 %c, i1 %d, ptr %p) {
entry:
  br i1 %c, label %left, label %first
left:
  call void @a()
  br label %first
first:
  %q = phi ptr [ null, %left ], [ %p, %entry ]
  br i1 %d, label %second, label %done
second:
  %null = icmp eq ptr %q, null
  br i1 %null, label %done, label %use
use:
  call void @b()
  br label %done
done:
  ret void
}

; CHECK-LABEL: @computed_goto(
; CHECK-NEXT: entry:
; CHECK-NEXT: br i1 %c, label %one, label %two
define i8 @computed_goto(i1 %c) {
entry:
  br i1 %c, label %left, label %join
left:
  br label %join
join:
  %to = phi ptr [ blockaddress(@computed_goto, %one), %left ], [ blockaddress(@computed_goto, %two), %entry ]
  indirectbr ptr %to, [ label %one, label %two ]
one:
  ret i8 1
two:
  ret i8 2
}

declare void @a()
declare void @b()
