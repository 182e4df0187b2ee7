; RUN: opt -passes=globalopt -S %s | FileCheck %s --implicit-check-not=@gone
; An alias or ifunc whose target is certain is replaced by it.

; CHECK: @llvm.used = appending global [2 x ptr] [ptr @listed, ptr @work], section "llvm.metadata"
; CHECK: @weak = weak alias
@llvm.used = appending global [2 x ptr] [ptr @work, ptr @listed]
@llvm.compiler.used = appending global [1 x ptr] [ptr @work]
@gone.alias = internal alias void (), ptr @work
@weak = weak alias void (), ptr @work
@listed = internal alias void (), ptr @work
@public = dso_local alias void (), ptr @gone.name
@gone.ifunc = internal ifunc void (), ptr @gone.resolver

define dso_local void @work() {
  ret void
}

; CHECK: define dso_local void @public()
define internal void @gone.name() {
  ret void
}

define internal ptr @gone.resolver() {
  ret ptr @work
}

; CHECK-LABEL: @user(
; CHECK-NEXT:  call void @work()
; CHECK-NEXT:  call void @weak()
; CHECK-NEXT:  call void @work()
; CHECK-NEXT:  call void @work()
define void @user() {
  call void @gone.alias()
  call void @weak()
  call void @listed()
  call void @gone.ifunc()
  ret void
}
