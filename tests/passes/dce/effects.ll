; RUN: opt -passes=dce -S %s | FileCheck %s
; An unused result goes only if computing it cannot be observed.

declare i32 @pure() memory(none) nounwind willreturn
declare i32 @may_loop() memory(none) nounwind
declare ptr @malloc(i64) allockind("alloc,uninitialized")
declare void @free(ptr allocptr) allockind("free") willreturn
declare double @sqrt(double) willreturn

; CHECK-LABEL: @calls(
; CHECK-NEXT: %loops = call i32 @may_loop()
; CHECK-NEXT: %device = load volatile
; CHECK-NEXT: call void @free(ptr %p)
; CHECK-NEXT: %sets.errno = call double @sqrt
; CHECK-NEXT: ret void
define void @calls(ptr %p) {
  %pure = call i32 @pure()
  %loops = call i32 @may_loop()
  %device = load volatile i32, ptr %p
  %memory = call ptr @malloc(i64 8)
  call void @free(ptr null)
  call void @free(ptr %p)
  %root = call double @sqrt(double 9.0)
  %of.nan = call double @sqrt(double 0x7FF8000000000000)
  %sets.errno = call double @sqrt(double -9.0)
  ret void
}
