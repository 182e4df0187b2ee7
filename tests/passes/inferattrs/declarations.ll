; RUN: opt -passes=inferattrs -S %s | FileCheck %s
; RUN: opt -passes=inferattrs -S -mtriple=x86_64-pc-windows-msvc %s | FileCheck %s --check-prefix=WINDOWS
; A declaration gains what the library promises, and what follows from its other attributes.

; CHECK: ; Function Attrs: mustprogress nocallback nofree nounwind willreturn memory(argmem: read)
; CHECK-NEXT: declare i64 @strlen(ptr captures(none))
declare i64 @strlen(ptr)

; CHECK: allockind("alloc,zeroed") allocsize(0,1) memory(inaccessiblemem: readwrite)
; CHECK-NEXT: declare noalias noundef ptr @calloc(i64 noundef, i64 noundef)
declare ptr @calloc(i64, i64)

; Both limits on memory hold.
; CHECK: willreturn memory(argmem: write){{$}}
; CHECK-NEXT: declare ptr @memset(
declare ptr @memset(ptr, i32, i64) memory(write)

; POSIX has this one, and Windows does not.
; CHECK: declare noundef i32 @unlink(ptr noundef readonly captures(none))
; WINDOWS: declare i32 @unlink(ptr){{$}}
declare i32 @unlink(ptr)

; CHECK: declare i32 @puts(i32){{$}}
declare i32 @puts(i32)

; CHECK: declare i32 @atoi(ptr) #
declare i32 @atoi(ptr) nobuiltin

; CHECK: declare i32 @strcmp(ptr, ptr) #
declare i32 @strcmp(ptr, ptr) noinline optnone

; CHECK: ; Function Attrs: mustprogress nofree nosync willreturn memory(none)
; CHECK-NEXT: declare i32 @hash(
declare i32 @hash(i32) willreturn memory(none)

; CHECK: ; Function Attrs: convergent nofree memory(none)
; CHECK-NEXT: declare i32 @ballot(
declare i32 @ballot(i1) convergent memory(none)

; A body says for itself what it does.
; CHECK: define i32 @abs(i32 %x) {
define i32 @abs(i32 %x) {
  ret i32 %x
}
