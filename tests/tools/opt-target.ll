; RUN: opt -S -mtriple=x86_64-linux %s | FileCheck %s --check-prefix=LINUX
; RUN: opt -S -mtriple=arm-none-eabi %s | FileCheck %s --check-prefix=BARE
; RUN: opt -S -mtriple=x86_64-win32 -data-layout=E-i64:16 %s | FileCheck %s --check-prefix=BOTH
; RUN: not opt -S -data-layout=nonsense %s
; The flags take effect before the text is read, so they decide the default alignments.

; LINUX: target datalayout = "e-m:e-p270
; LINUX: target triple = "x86_64-unknown-linux"
; LINUX: load i64, ptr %p, align 8
; BARE: target triple = "arm-unknown-none-eabi"
; BOTH: target datalayout = "E-i64:16"
; BOTH: target triple = "x86_64-unknown-windows-msvc"
; BOTH: load i64, ptr %p, align 2

target triple = "i686-pc-linux-gnu"

define i64 @first(ptr %p) {
  %x = load i64, ptr %p
  ret i64 %x
}
