; RUN: opt -passes=gvn -S %s | FileCheck %s
; A call that stands for two keeps only the range that both promised.

; CHECK: %first = call range(i32 0, 33) i32 @llvm.ctpop.i32(i32 %x)
; CHECK: ret i32 %first
define i32 @count(i32 %x, ptr %p) {
  %first = call range(i32 1, 33) i32 @llvm.ctpop.i32(i32 %x)
  store i32 %first, ptr %p
  %second = call range(i32 0, 33) i32 @llvm.ctpop.i32(i32 %x)
  ret i32 %second
}

; These calls cannot be merged, so neither can what is computed from them.
; CHECK-LABEL: @unlike(
; CHECK: ret i32 %b
define i32 @unlike(i32 %x, ptr %p) {
  %first = call range(i32 1, 33) i32 @llvm.ctpop.i32(i32 zeroext %x)
  %a = mul i32 %first, 3
  store i32 %a, ptr %p
  %second = call i32 @llvm.ctpop.i32(i32 %x)
  %b = mul i32 %second, 3
  ret i32 %b
}
