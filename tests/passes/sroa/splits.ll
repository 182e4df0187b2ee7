; RUN: opt -passes=sroa -S %s | FileCheck %s
; A slot is cut where its accesses allow, and a memcpy or memset is cut to fit.
target datalayout = "e-i64:64-n8:16:32:64"

declare void @g(ptr)

; CHECK-LABEL: @copy_in(
; CHECK-NOT: alloca
; CHECK: [[AT:%.*]] = getelementptr inbounds i8, ptr %from, i64 4
; CHECK-NEXT: [[Y:%.*]] = load float, ptr [[AT]], align 4
; CHECK-NEXT: ret float [[Y]]
define float @copy_in(ptr %from) {
  %p = alloca { i32, float }
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr align 8 %from, i64 8, i1 false)
  %y = getelementptr i8, ptr %p, i64 4
  %v = load float, ptr %y
  ret float %v
}

; CHECK-LABEL: @filled(
; CHECK-NEXT: ret i16 257
define i16 @filled() {
  %p = alloca [100 x i16]
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 2, i1 false)
  %v = load i16, ptr %p
  ret i16 %v
}

; CHECK-LABEL: @whole_struct(
; CHECK-NOT: alloca
; CHECK: [[B:%.*]] = extractvalue { i8, i64 } %s, 1
; CHECK-NEXT: ret i64 [[B]]
define i64 @whole_struct({ i8, i64 } %s) {
  %p = alloca { i8, i64 }
  store { i8, i64 } %s, ptr %p
  %b = getelementptr i8, ptr %p, i64 8
  %v = load i64, ptr %b
  ret i64 %v
}

; CHECK-LABEL: @lane(
; CHECK-NEXT: [[V:%.*]] = extractelement <4 x float> %all, i32 2
; CHECK-NEXT: ret float [[V]]
define float @lane(<4 x float> %all) {
  %p = alloca <4 x float>
  store <4 x float> %all, ptr %p
  %third = getelementptr float, ptr %p, i64 2
  %v = load float, ptr %third
  ret float %v
}

; CHECK-LABEL: @stays(
; CHECK-NEXT: %passed = alloca [2 x i32]
; CHECK-NEXT: %indexed = alloca [2 x i32]
define void @stays(i64 %i) {
  %passed = alloca [2 x i32]
  %indexed = alloca [2 x i32]
  call void @g(ptr %passed)
  %at = getelementptr i32, ptr %indexed, i64 %i
  store i32 1, ptr %at
  ret void
}
