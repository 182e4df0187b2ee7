; RUN: opt -passes=dce -S %s | FileCheck %s --check-prefixes=CHECK,KNOWN
; RUN: opt -passes=dce -S -disable-builtin=strndup %s | FileCheck %s --check-prefixes=CHECK,UNKNOWN
; RUN: opt -passes=dce -S -mtriple=x86_64-scei-ps4 %s | FileCheck %s --check-prefixes=CHECK,UNKNOWN
; RUN: opt -passes=dce -S -mtriple=x86_64-scei-ps4 -enable-builtin=strndup %s | FileCheck %s --check-prefixes=CHECK,KNOWN
; RUN: opt -passes=dce -S -disable-simplify-libcalls %s | FileCheck %s --check-prefix=UNKNOWN
; RUN: not opt -passes=dce -S -disable-builtin=strndupe %s 2>&1 | FileCheck %s --check-prefix=MISSPELT
; An unused call goes only if it is sure to mean the library's function.

; MISSPELT: strndupe

declare ptr @strndup(ptr, i64)
declare ptr @strdup(i64)
declare ptr @_Znwm(i64) nobuiltin
declare void @_ZdlPvm(ptr, i64) nounwind willreturn
declare double @log(double) nounwind willreturn
declare float @expf(float) nounwind willreturn
declare double @fmod(double, double) nounwind willreturn
declare double @pow(double, double) nounwind willreturn
declare double @atan2(double, double) nounwind willreturn

; CHECK-LABEL: @by_target(
; KNOWN-NEXT: ret void
; UNKNOWN: call ptr @strndup(ptr %text, i64 3)
define void @by_target(ptr %text) {
  %copy = call ptr @strndup(ptr %text, i64 3)
  ret void
}

; CHECK-LABEL: @one_turned_off(
; CHECK-NEXT: call ptr @strndup
; CHECK-NEXT: ret void
define void @one_turned_off(ptr %text) "no-builtin-strndup" {
  %copy = call ptr @strndup(ptr %text, i64 2)
  %exp = call float @expf(float 1.0)
  ret void
}

; CHECK-LABEL: @all_turned_off(
; CHECK-NEXT: call ptr @_Znwm
; CHECK-NEXT: call void @_ZdlPvm
define void @all_turned_off() "no-builtins" {
  %object = call ptr @_Znwm(i64 8) builtin
  call void @_ZdlPvm(ptr null, i64 8)
  ret void
}

; CHECK-LABEL: @another_prototype(
; CHECK-NEXT: call ptr @strdup
define void @another_prototype() {
  %copy = call ptr @strdup(i64 3)
  ret void
}

; CHECK-LABEL: @operators(
; CHECK-NEXT: %direct = call
; CHECK-NEXT: call void @_ZdlPvm(ptr %p
; CHECK-NEXT: ret void
define void @operators(ptr %p) {
  %expression = call ptr @_Znwm(i64 8) builtin
  %direct = call ptr @_Znwm(i64 8)
  call void @_ZdlPvm(ptr null, i64 8)
  call void @_ZdlPvm(ptr %p, i64 8)
  ret void
}

; CHECK-LABEL: @errno(
; CHECK-NEXT: %pole =
; CHECK-NEXT: %overflow =
; CHECK-NEXT: %by_zero =
; CHECK-NEXT: %complex =
; CHECK-NEXT: %origin =
; CHECK-NEXT: ret void
define void @errno() {
  %infinite = call double @log(double 0x7FF0000000000000)
  %pole = call double @log(double 0.0)
  %large = call float @expf(float 88.0)
  %overflow = call float @expf(float 89.0)
  %rest = call double @fmod(double 5.0, double 3.0)
  %by_zero = call double @fmod(double 5.0, double 0.0)
  %cube = call double @pow(double -2.0, double 3.0)
  %complex = call double @pow(double -2.0, double 0.5)
  %angle = call double @atan2(double 0.0, double 1.0)
  %origin = call double @atan2(double 0.0, double 0.0)
  ret void
}
