; RUN: opt -passes=globalopt -S %s | FileCheck %s --implicit-check-not=@gone
; A variable that is never changed is a constant, and one that is never read needs no stores.

@gone.limit = internal global i32 10
@gone.local = internal thread_local global [2 x i32] [i32 1, i32 2]
@gone.count = internal global [4 x i32] zeroinitializer
@gone.leak = internal global [2 x ptr] zeroinitializer
@gone.scratch = internal global i32 3
; CHECK: @table = internal unnamed_addr constant
@table = internal global [2 x i32] [i32 1, i32 2]
; CHECK: @root = internal unnamed_addr global ptr null
@root = internal global ptr null
; CHECK: @lent = internal global i32 0
@lent = internal global i32 0
; CHECK: @device = internal global i32 0
@device = internal global i32 0
; CHECK: @compared = internal global i32 0
@compared = internal global i32 0
; CHECK: @exported = local_unnamed_addr global i32 0
@exported = global i32 0

declare void @use(...)
declare ptr @malloc(i64) allockind("alloc,uninitialized") allocsize(0)

; CHECK-LABEL: @user(
; CHECK-NOT:   @malloc
; CHECK:       store ptr %p, ptr @root
; CHECK:       @use(i32 10, i32 2, i32 %entry, ptr @lent, i32 %d, i1 %same)
define void @user(i64 %i, ptr %p) {
  %limit = load i32, ptr @gone.limit
  store i32 %limit, ptr @gone.limit
  %mine = call ptr @llvm.threadlocal.address(ptr @gone.local)
  %second = getelementptr i8, ptr %mine, i64 4
  %local = load i32, ptr %second
  %slot = getelementptr i32, ptr @gone.count, i64 %i
  store i32 1, ptr %slot
  call void @llvm.memset(ptr @gone.count, i8 1, i64 16, i1 false)
  %block = call ptr @malloc(i64 8)
  %inside = getelementptr i8, ptr %block, i64 4
  store ptr %inside, ptr @gone.leak
  store ptr null, ptr getelementptr (i8, ptr @gone.leak, i64 8)
  store ptr %p, ptr @root
  %at = getelementptr i32, ptr @table, i64 %i
  %entry = load i32, ptr %at
  %d = load volatile i32, ptr @device
  %same = icmp eq ptr %p, @compared
  call void (...) @use(i32 %limit, i32 %local, i32 %entry, ptr @lent, i32 %d, i1 %same)
  ret void
}

; CHECK-LABEL: @once(
; CHECK-NEXT:  %gone.scratch = alloca i32
; CHECK-NEXT:  store i32 3, ptr %gone.scratch
define i32 @once(i32 %x) norecurse {
  store i32 %x, ptr @gone.scratch
  %r = load i32, ptr @gone.scratch
  ret i32 %r
}
