; RUN: opt -passes=constmerge -S %s | FileCheck %s --implicit-check-not=gone
; Equal constants merge if at most one of them needs an address of its own.

; CHECK: @word = private unnamed_addr constant [3 x i8] c"hi\00", align 4
@gone.word = private unnamed_addr constant [3 x i8] c"hi\00", align 4
@word = private unnamed_addr constant [3 x i8] c"hi\00"
; These are equal only once the strings have merged.
; CHECK: @list = constant ptr @word
@list = constant ptr @word
@gone.list = private unnamed_addr constant ptr @gone.word
; CHECK: @first = internal constant i32 7
; CHECK: @second = internal constant i32 7
@first = internal constant i32 7
@second = internal constant i32 7
; CHECK: @shared = internal constant i32 8
@gone.named = internal constant i32 8
@shared = internal unnamed_addr constant i32 8
; CHECK: @placed = {{.*}} section "s"
; CHECK: @pinned =
@placed = internal unnamed_addr constant i32 7, section "s"
@pinned = internal unnamed_addr constant i32 7
@llvm.used = appending global [1 x ptr] [ptr @pinned]
@gone.unused = internal global i32 0

declare void @use(...)

; CHECK: @use(ptr @list, ptr @first, ptr @second, ptr @shared, ptr @shared, ptr @placed)
define void @user() {
  call void (...) @use(ptr @gone.list, ptr @first, ptr @second, ptr @gone.named, ptr @shared, ptr @placed)
  ret void
}
