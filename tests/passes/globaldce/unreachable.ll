; RUN: opt -passes=globaldce -S %s | FileCheck %s --implicit-check-not=dead
; What the roots cannot reach goes, even in a cycle. The members of a comdat stay together.

$pair = comdat any

; CHECK: @table = internal constant
; CHECK: @partner = linkonce_odr global
; CHECK: @llvm.global_ctors = appending global [1 x {{.*}} ptr @setup, ptr null }]
@table = internal constant [1 x ptr] [ptr @reached]
@partner = linkonce_odr global i32 0, comdat($pair)
@dead.self = internal global ptr @dead.self
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 9, ptr @dead.empty, ptr null },
  { i32, ptr, ptr } { i32 1, ptr @setup, ptr null }]
@dead.alias = internal alias void (), ptr @dead.ping

declare void @dead.declaration()

define internal void @dead.empty() {
  ret void
}

define internal void @dead.ping() {
  call void @dead.pong()
  call void @dead.declaration()
  ret void
}

define internal void @dead.pong() {
  call void @dead.ping()
  ret void
}

; CHECK: define internal void @setup(
define internal void @setup() {
  %f = load ptr, ptr @table
  call void %f()
  ret void
}

; CHECK: define linkonce_odr void @reached(
define linkonce_odr void @reached() comdat($pair) {
  ret void
}

; CHECK: define void @exported(
define void @exported() {
  ret void
}
