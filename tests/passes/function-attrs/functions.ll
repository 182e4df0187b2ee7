; RUN: opt -passes=function-attrs -S %s | FileCheck %s
; What a function does to memory, and how it can end.

@counter = global i32 0
@table = constant i32 7
declare void @unknown()
declare void @abort() cold noreturn nounwind
declare void @copy(ptr, ptr) memory(argmem: readwrite) nocallback
declare void @together() convergent
declare i32 @personality(...)

; CHECK: Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(none)
; CHECK-NEXT: @pure(
define i32 @pure(i1 %c) convergent {
  %slot = alloca i32
  store i32 1, ptr %slot
  %either = select i1 %c, ptr %slot, ptr @table
  %v = load i32, ptr %either
  ret i32 %v
}

; CHECK: Attrs: norecurse memory(argmem: readwrite)
; CHECK-NEXT: @through_argument(
define void @through_argument(ptr %p) {
  %slot = alloca i32
  call void @copy(ptr %slot, ptr %p)
  ret void
}

; CHECK: Attrs: nofree norecurse nounwind memory(readwrite, argmem: none, target_mem0
define void @device() {
  store volatile i32 0, ptr @counter
  ret void
}

; CHECK: Attrs: nofree nosync nounwind memory(write, inaccessiblemem: none,
; CHECK-NEXT: @even(
define void @even(ptr %p) {
  store i32 0, ptr %p
  call void @odd()
  ret void
}
define void @odd() {
  call void @even(ptr @counter)
  ret void
}

; CHECK: Attrs: nofree norecurse noreturn nosync nounwind memory(none)
; CHECK-NEXT: @spin(
define void @spin() {
  br label %loop
loop:
  br label %loop
}

; CHECK: Attrs: cold noreturn nounwind
; CHECK-NEXT: @fail(
define void @fail(i1 %c) {
  br i1 %c, label %a, label %b
a:
  call void @abort()
  ret void
b:
  call void @abort()
  unreachable
}

; CHECK: Attrs: mustprogress nofree norecurse nounwind willreturn{{$}}
; CHECK-NEXT: @ordered(
define void @ordered() {
  fence seq_cst
  ret void
}

; CHECK: Attrs: convergent{{$}}
; CHECK-NEXT: @lockstep(
define void @lockstep() convergent {
  call void @together()
  ret void
}

; CHECK: Attrs: nounwind{{$}}
; CHECK-NEXT: @catches_all(
define void @catches_all() personality ptr @personality {
  invoke void @unknown() to label %done unwind label %pad
pad:
  landingpad { ptr, i32 } catch ptr null
  br label %done
done:
  ret void
}

; CHECK-NOT: Attrs
; CHECK: define linkonce_odr void @one_of_many() {
define linkonce_odr void @one_of_many() {
  ret void
}
