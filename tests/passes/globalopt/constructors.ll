; RUN: opt -passes=globalopt -S %s | FileCheck %s --implicit-check-not=@gone
; A constructor without loops or outside effects is run at compile time.

%Item = type { i32, ptr, [2 x float] }

; CHECK: @item = {{.*}} %Item { i32 42, ptr @name, [2 x float] [float 0.000000e+00, float 2.000000e+00] }
; CHECK: @fixed = {{.*}}constant i64 ptrtoint (ptr @name to i64)
; CHECK: @partial = {{.*}} i32 0
; CHECK: @late = {{.*}} i32 0
; CHECK: @llvm.global_ctors = appending global [4 x {{.*}}@loops{{.*}}@prints{{.*}}@halves{{.*}}@waits
@name = constant [2 x i8] c"a\00"
@item = global %Item zeroinitializer
@fixed = global i64 0
@partial = global i32 0
@late = global i32 0
@llvm.global_ctors = appending global [5 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 1, ptr @loops, ptr null },
  { i32, ptr, ptr } { i32 1, ptr @gone.build, ptr null },
  { i32, ptr, ptr } { i32 1, ptr @prints, ptr null },
  { i32, ptr, ptr } { i32 1, ptr @halves, ptr null },
  { i32, ptr, ptr } { i32 2, ptr @waits, ptr null }]

declare float @fabsf(float)
declare i32 @puts(ptr)

define internal i32 @gone.pick(ptr %p) {
entry:
  %n = load i32, ptr %p
  switch i32 %n, label %other [ i32 21, label %double ]
double:
  %twice = shl i32 %n, 1
  br label %other
other:
  %r = phi i32 [ %twice, %double ], [ 0, %entry ]
  ret i32 %r
}

define internal void @gone.build() {
  %slot = alloca i32
  call void @llvm.lifetime.start(ptr %slot)
  store i32 21, ptr %slot
  %n = call i32 @gone.pick(ptr %slot)
  call void @llvm.memset(ptr @item, i8 0, i64 24, i1 false)
  store i32 %n, ptr @item
  call void @llvm.memset(ptr getelementptr (i8, ptr @item, i64 16), i8 0, i64 8, i1 false)
  store ptr @name, ptr getelementptr (%Item, ptr @item, i32 0, i32 1)
  %root = call float @fabsf(float -2.0)
  store float %root, ptr getelementptr (%Item, ptr @item, i32 0, i32 2, i32 1)
  %text = load ptr, ptr getelementptr (i8, ptr @item, i64 8)
  %same = call ptr @llvm.launder.invariant.group(ptr @fixed)
  store ptr %text, ptr %same
  %mark = call ptr @llvm.invariant.start(i64 8, ptr @fixed)
  ret void
}

; What a constructor wrote before it got stuck is undone.
define internal void @loops() {
entry:
  br label %again
again:
  %i = phi i32 [ 1, %entry ], [ 2, %again ]
  store i32 %i, ptr @partial
  %more = icmp eq i32 %i, 1
  br i1 %more, label %again, label %done
done:
  ret void
}

define internal void @prints() {
  store i32 7, ptr @item
  %r = call i32 @puts(ptr @name)
  ret void
}

define internal void @halves() {
  store i16 1, ptr @partial
  ret void
}

; It has to run after those of a lower priority, which stay.
define internal void @waits() {
  store i32 1, ptr @late
  ret void
}
