; RUN: opt -passes=inline -S %s | FileCheck %s
; Recursion ends, unused callees go, and a virtual call on a known object becomes direct.

$alone = comdat any
$shared = comdat any
@companion = linkonce_odr global i32 0, comdat($shared)
@vtable = constant [2 x ptr] [ptr null, ptr @area]

declare void @work()

; CHECK-NOT: define {{.*}} @alone
define linkonce_odr void @alone() comdat {
  ret void
}
; CHECK: define linkonce_odr void @shared
define linkonce_odr void @shared() comdat {
  ret void
}
; A later pass may add a call of it.
; CHECK: define linkonce_odr i32 @abs
define linkonce_odr i32 @abs(i32 %x) {
  ret i32 %x
}

; CHECK-LABEL: define i32 @user(
; CHECK-NEXT:  ret i32 1
define i32 @user() {
  call void @alone()
  call void @shared()
  %r = call i32 @abs(i32 1)
  ret i32 %r
}

; CHECK-LABEL: define void @ping(
; CHECK-NEXT:  call void @work()
; CHECK-NEXT:  call void @ping()
define void @ping() {
  call void @work()
  call void @pong()
  ret void
}
define void @pong() {
  call void @ping()
  ret void
}

; The inner call is sure to take the other branch, so one level is inlined.
; CHECK-LABEL: define i32 @magnitude(
; CHECK:       call i32 @magnitude(i32 %x) [[NOINLINE:#[0-9]+]]
define i32 @magnitude(i32 %x) {
  %negative = icmp slt i32 %x, 0
  br i1 %negative, label %flip, label %done
flip:
  %minus = sub nsw i32 0, %x
  %r = call i32 @magnitude(i32 %minus)
  ret i32 %r
done:
  ret i32 %x
}

define i32 @area(ptr %this) {
  ret i32 12
}
define i32 @measure(ptr %object) {
  %table = load ptr, ptr %object
  %slot = getelementptr inbounds ptr, ptr %table, i64 1
  %method = load ptr, ptr %slot
  %r = call i32 %method(ptr %object)
  ret i32 %r
}

; CHECK-LABEL: define i32 @virtual(
; CHECK:       ret i32 12
define i32 @virtual() {
  %object = alloca { ptr, i32 }
  %other = alloca i32
  store ptr @vtable, ptr %object
  %field = getelementptr inbounds i8, ptr %object, i64 8
  store i32 3, ptr %field
  store i32 4, ptr %other
  %r = call i32 @measure(ptr %object)
  ret i32 %r
}

; CHECK: attributes [[NOINLINE]] = { noinline }
