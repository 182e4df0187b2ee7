; RUN: opt -passes=rpo-function-attrs -S %s | FileCheck %s
; An internal function is norecurse if all its callers are, whatever it calls itself.

declare void @unknown(ptr)

; CHECK: define internal void @inner() #0
define internal void @inner() {
  call void @unknown(ptr null)
  ret void
}
; CHECK: define internal void @outer() #0
define internal void @outer() {
  call void @inner()
  ret void
}
; CHECK: define internal void @handed_out() {
define internal void @handed_out() {
  ret void
}
; CHECK: define void @exported() {
define void @exported() {
  ret void
}

define void @main() norecurse {
  call void @outer()
  call void @unknown(ptr @handed_out)
  call void @exported()
  ret void
}
; CHECK: attributes #0 = { norecurse }
