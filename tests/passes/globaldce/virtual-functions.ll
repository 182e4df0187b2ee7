; RUN: opt -passes=globaldce -S %s | FileCheck %s
; A virtual function is needed only if some call loads its slot.

; CHECK: @shapes = internal constant { [2 x ptr] } { [2 x ptr] [ptr null, ptr @area] }
@shapes = internal constant { [2 x ptr] } { [2 x ptr] [ptr @draw, ptr @area] }, !type !1, !vcall_visibility !4
; A slot that is not known could be any.
; CHECK: @streams = internal constant [1 x ptr] [ptr @flush]
@streams = internal constant [1 x ptr] [ptr @flush], !type !2, !vcall_visibility !4
; CHECK: @near = internal constant [2 x i32] [i32 trunc ({{.*}}@open{{.*}} to i32), i32 0]
@near = internal constant [2 x i32] [
  i32 trunc (i64 sub (i64 ptrtoint (ptr dso_local_equivalent @open to i64), i64 ptrtoint (ptr @near to i64)) to i32),
  i32 trunc (i64 sub (i64 ptrtoint (ptr @close to i64), i64 ptrtoint (ptr @near to i64)) to i32)], !type !3, !vcall_visibility !4

; CHECK-NOT: define {{.*}} @{{draw|close}}(
define internal void @draw() {
  ret void
}
define internal void @close() {
  ret void
}
; CHECK: define internal void @area(
define internal void @area() {
  ret void
}
define internal void @flush() {
  ret void
}
define internal void @open() {
  ret void
}

define void @user(ptr %object, ptr %vtable, i32 %slot) {
  store [3 x ptr] [ptr @shapes, ptr @streams, ptr @near], ptr %object
  %a = call { ptr, i1 } @llvm.type.checked.load(ptr %vtable, i32 8, metadata !"Shape")
  %b = call { ptr, i1 } @llvm.type.checked.load(ptr %vtable, i32 %slot, metadata !"Stream")
  %c = call { ptr, i1 } @llvm.type.checked.load.relative(ptr %vtable, i32 0, metadata !"File")
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"Virtual Function Elim", i32 1}
!1 = !{i64 0, !"Shape"}
!2 = !{i64 0, !"Stream"}
!3 = !{i64 0, !"File"}
!4 = !{i64 2}
