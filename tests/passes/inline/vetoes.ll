; RUN: opt -passes=inline -S %s | FileCheck %s
; However cheap they are, these calls stay.

declare void @use(ptr)
declare i32 @setjmp(ptr) returns_twice
declare void @barrier() noduplicate

define void @plain() {
  ret void
}
define void @marked() noinline {
  ret void
}
define weak void @replaceable() {
  ret void
}
define void @wider() "target-features"="+avx2" {
  ret void
}
define void @sanitized() sanitize_address {
  ret void
}
define void @flushing() "denormal-fp-math"="preserve-sign,preserve-sign" {
  ret void
}
define void @freestanding() "no-builtin-memcpy" {
  ret void
}
define void @strict() strictfp {
  ret void
}
define void @growing(i32 %n) {
  %p = alloca i8, i32 %n
  call void @use(ptr %p)
  ret void
}
define void @jumping(ptr %p) {
  call i32 @setjmp(ptr %p)
  ret void
}
define void @unique() {
  call void @barrier()
  ret void
}
define void @variadic(ptr %list, ...) {
  call void @llvm.va_start.p0(ptr %list)
  ret void
}
define void @computed(ptr %p) {
  indirectbr ptr %p, [label %next]
next:
  ret void
}
define void @roomy() {
  %p = alloca [2000 x i8]
  call void @use(ptr %p)
  ret void
}

; CHECK-LABEL:    define void @caller(
; CHECK-COUNT-15: call void
; CHECK-NEXT:     ret void
define void @caller(i32 %n, ptr %p) "inline-max-stacksize"="1000" {
  call void @plain() noinline
  call void @plain() [ "unheard-of"() ]
  call void @marked()
  call void @replaceable()
  call void @wider()
  call void @sanitized()
  call void @flushing()
  call void @freestanding()
  call void @strict()
  call void @growing(i32 %n)
  call void @jumping(ptr %p)
  call void @unique()
  call void (ptr, ...) @variadic(ptr %p)
  call void @computed(ptr %p)
  call void @roomy()
  ret void
}

; CHECK-LABEL: define void @deep(
; CHECK-NEXT:  call void @roomy()
define void @deep() {
  call void @roomy()
  call void @deep()
  ret void
}

; CHECK-LABEL: define void @fixed_size(
; CHECK-NEXT:  alloca i8, i32 16
define void @fixed_size() {
  call void @growing(i32 16)
  ret void
}
