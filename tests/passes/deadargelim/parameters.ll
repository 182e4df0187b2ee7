; RUN: opt -passes=deadargelim -S %s | FileCheck %s
; A parameter is dead if it is only handed on to dead ones. A fixed signature gets poison instead.

declare void @use(i32)
declare void @keep(ptr)

; CHECK: define internal void @down(i32 signext %n)
; CHECK:   call void @down(i32 signext %n)
define internal noundef i32 @down(i32 %depth, i32 signext %n) !dbg !4 {
  call void @use(i32 %n)
  %r = call i32 @down(i32 %depth, i32 signext %n), !dbg !6
  ret i32 %r
}

; CHECK: define internal void @log(i32 %level)
define internal void @log(i32 %level, ...) {
  call void @use(i32 %level)
  ret void
}

; CHECK: define internal void @reads(i32 %unused, ...)
define internal void @reads(i32 %unused, ...) {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  ret void
}

; CHECK: define void @exported(i32 %unused, ptr byval(i32) %copy)
define void @exported(i32 noundef %unused, ptr byval(i32) %copy) {
  ret void
}

; CHECK: define internal void @taken(i32 %unused)
define internal void @taken(i32 %unused) {
  ret void
}

define linkonce_odr void @replaceable(i32 %unused) {
  ret void
}

; CHECK: define internal i32 @tied(i32 %unused)
define internal i32 @tied(i32 %unused) {
  ret i32 0
}

; CHECK-LABEL: @user(
; CHECK-NEXT: call void @down(i32 signext 2)
; CHECK-NEXT: call void @log(i32 1)
; CHECK-NEXT: @reads(i32 poison, i32 %x)
; CHECK-NEXT: @exported(i32 poison, ptr byval(i32) null)
; CHECK-NEXT: @keep(ptr @taken)
; CHECK-NEXT: @replaceable(i32 %x)
define i32 @user(i32 %x) {
  %r = call i32 @down(i32 %x, i32 signext 2)
  call void (i32, ...) @log(i32 1, i32 signext %x)
  call void (i32, ...) @reads(i32 %x, i32 %x)
  call void @exported(i32 noundef %x, ptr byval(i32) null)
  call void @keep(ptr @taken)
  call void @replaceable(i32 %x)
  %t = musttail call i32 @tied(i32 %x)
  ret i32 %t
}

; CHECK: !DISubroutineType(cc: DW_CC_nocall
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "t.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!4 = distinct !DISubprogram(name: "down", unit: !0, type: !5, spFlags: DISPFlagDefinition)
!5 = !DISubroutineType(types: !{!3})
!6 = !DILocation(line: 1, scope: !4)
