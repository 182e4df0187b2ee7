; RUN: opt -passes=globalopt -S %s | FileCheck %s --implicit-check-not=@gone
; Unused functions go, and those whose calls are all known need not follow the ABI.

declare void @gone.declaration()
declare void @keep(ptr)
declare i32 @atexit(ptr)

define internal void @gone.callee() {
  call void @gone.declaration()
  ret void
}

define linkonce_odr void @gone.caller() {
  call void @gone.callee()
  ret void
}

define internal void @gone.destructor() {
  ret void
}

; CHECK: define internal fastcc void @known(ptr %chain, ptr %frame) unnamed_addr
define internal void @known(ptr nest %chain, ptr inalloca(i32) %frame) {
  ret void
}

; CHECK: define internal fastcc void @placed(ptr %p)
define internal void @placed(ptr preallocated(i32) %p) {
  ret void
}

; CHECK: define internal void @taken() {
define internal void @taken() {
  ret void
}

; CHECK: define internal void @0(...)
define void @0(...) {
  ret void
}

; CHECK:      define i32 @user() local_unnamed_addr
; CHECK:      call fastcc void @known(ptr null, ptr %frame)
; CHECK-NEXT: %[[STACK:.*]] = call ptr @llvm.stacksave.p0()
; CHECK-NEXT: %paarg = alloca i32
; CHECK-NEXT: call fastcc void @placed(ptr %paarg)
; CHECK-NEXT: call void @llvm.stackrestore.p0(ptr %[[STACK]])
; CHECK:      ret i32 0
; CHECK-NEXT: }
define i32 @user() {
  %frame = alloca inalloca i32
  call void @known(ptr nest null, ptr inalloca(i32) %frame)
  %setup = call token @llvm.call.preallocated.setup(i32 1)
  %p = call ptr @llvm.call.preallocated.arg(token %setup, i32 0) preallocated(i32)
  call void @placed(ptr preallocated(i32) %p) [ "preallocated"(token %setup) ]
  call void @keep(ptr @taken)
  call void (...) @0()
  %r = call i32 @atexit(ptr @gone.destructor)
  ret i32 %r
unreached:
  call void @gone.callee()
  ret i32 1
}
