; RUN: opt -passes=gvn -S %s | FileCheck %s
; What the library's functions allocate, and how far they reach.

declare noalias ptr @_Znwm(i64)
declare ptr @strncpy(ptr writeonly, ptr readonly, i64) memory(argmem: readwrite)
declare ptr @__memset_chk(ptr writeonly, i32, i64, i64) memory(argmem: readwrite)

; CHECK-LABEL: @fresh_object(
; CHECK: ret i32 undef
define i32 @fresh_object() {
  %object = call ptr @_Znwm(i64 4)
  %field = load i32, ptr %object
  ret i32 %field
}

; CHECK-LABEL: @past_the_copy(
; CHECK: ret i8 7
define i8 @past_the_copy(ptr %to, ptr noalias %from) {
  %end = getelementptr inbounds i8, ptr %to, i64 4
  store i8 7, ptr %end
  call ptr @strncpy(ptr %to, ptr %from, i64 4)
  %byte = load i8, ptr %end
  ret i8 %byte
}

; CHECK-LABEL: @own_copy(
; CHECK: ret i8 %byte
define i8 @own_copy(ptr %to, ptr noalias %from) "no-builtin-strncpy" {
  %end = getelementptr inbounds i8, ptr %to, i64 4
  store i8 7, ptr %end
  call ptr @strncpy(ptr %to, ptr %from, i64 4)
  %byte = load i8, ptr %end
  ret i8 %byte
}

; A length that may not be reached does not rule out a smaller object.
@small = global i8 0

; CHECK-LABEL: @upper_bound(
; CHECK: ret i8 %byte
define i8 @upper_bound(ptr %to, i64 %room) {
  store i8 7, ptr @small
  call ptr @__memset_chk(ptr %to, i32 0, i64 64, i64 %room)
  %byte = load i8, ptr @small
  ret i8 %byte
}
