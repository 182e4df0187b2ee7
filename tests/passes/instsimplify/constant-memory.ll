; RUN: opt -passes=instsimplify -S %s | FileCheck %s
; Loads from constants and constant addresses fold, under the byte order of the layout.

target datalayout = "E"

@text = constant [4 x i8] c"\01\02\03\04"
@record = constant { i8, i32, ptr } { i8 1, i32 77, ptr @text }
@mutable = global i32 5
@replaceable = weak constant i32 5

declare void @use(...)

; CHECK-LABEL: @loads(
; CHECK: @use(i16 515, i32 77, ptr @text, i32 %changing, i32 %linked)
define void @loads() {
  %middle = getelementptr i8, ptr @text, i64 1
  %pair = load i16, ptr %middle
  %field = getelementptr { i8, i32, ptr }, ptr @record, i64 0, i32 1
  %number = load i32, ptr %field
  %last = getelementptr i8, ptr %field, i64 4
  %pointer = load ptr, ptr %last
  %changing = load i32, ptr @mutable
  %linked = load i32, ptr @replaceable
  call void (...) @use(i16 %pair, i32 %number, ptr %pointer, i32 %changing, i32 %linked)
  ret void
}

; CHECK-LABEL: @addresses(
; CHECK: @use(ptr getelementptr inbounds nuw (i8, ptr @record, i64 4), i64 4, i32 65538)
define void @addresses() {
  %field = getelementptr { i8, i32, ptr }, ptr @record, i64 0, i32 1
  %end = ptrtoint ptr %field to i64
  %start = ptrtoint ptr @record to i64
  %distance = sub i64 %end, %start
  %joined = bitcast <2 x i16> <i16 1, i16 2> to i32
  call void (...) @use(ptr %field, i64 %distance, i32 %joined)
  ret void
}
