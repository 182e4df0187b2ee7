; RUN: opt -passes=ipsccp -S %s | FileCheck %s
; Constants and ranges go into internal functions, and come back out of any exact definition.

@cell = global i32 0

; CHECK-LABEL: define internal i32 @scale(i32 %by)
; CHECK-NEXT:  ret i32 poison
define internal noundef i32 @scale(i32 %by) {
  %r = mul i32 %by, 10
  ret i32 %r
}

; CHECK-LABEL: define internal range(i32 2, 7) i32 @next(i32 range(i32 1, 6) %n)
; CHECK-NEXT:  add nuw nsw i32 %n, 1
define internal i32 @next(i32 %n) {
  %r = add i32 %n, 1
  ret i32 %r
}

; CHECK-LABEL: define internal { i32, i32 } @both(
; CHECK-NEXT:  ret { i32, i32 } poison
define internal { i32, i32 } @both({ i32, i32 } %pair) {
  ret { i32, i32 } %pair
}

; CHECK:      Function Attrs: memory(write, inaccessiblemem: none
; CHECK-NEXT: define internal void @clear(
; CHECK-NEXT: store i32 0, ptr @cell
define internal void @clear(ptr %p) memory(argmem: write) {
  store i32 0, ptr %p
  ret void
}

; CHECK-LABEL: define internal void @copied(
; CHECK-NEXT:  store i32 0, ptr %p
define internal void @copied(ptr byval(i32) %p) {
  store i32 0, ptr %p
  ret void
}

; CHECK-LABEL: define internal void @never(
; CHECK-NEXT:  unreachable
define internal void @never() {
  store i32 1, ptr @cell
  ret void
}

; CHECK-LABEL: define i32 @exported(
; CHECK-NEXT:  ret i32 %n
define i32 @exported(i32 %n) {
  ret i32 %n
}

define linkonce_odr i32 @replaceable() {
  ret i32 4
}

; CHECK-LABEL: define internal i32 @tied(
; CHECK-NEXT:  store
; CHECK-NEXT:  ret i32 8
define internal i32 @tied() {
  store i32 2, ptr @cell
  ret i32 8
}

define i32 @tail() {
  %r = musttail call i32 @tied()
  ret i32 %r
}

declare void @use(...)

; CHECK-LABEL: @user(
; CHECK:       @use(i32 30, i1 true, i32 2, i32 %e, i32 %r)
; CHECK-NOT:   @never
define void @user() {
entry:
  %s = call i32 @scale(i32 3)
  %a = call i32 @next(i32 1)
  %b = call i32 @next(i32 5)
  %small = icmp ult i32 %a, 7
  %pair = call { i32, i32 } @both({ i32, i32 } { i32 1, i32 2 })
  %second = extractvalue { i32, i32 } %pair, 1
  call void @clear(ptr @cell) memory(argmem: write)
  call void @copied(ptr byval(i32) @cell)
  %e = call i32 @exported(i32 1)
  %r = call i32 @replaceable()
  call void (...) @use(i32 %s, i1 %small, i32 %second, i32 %e, i32 %r)
  br i1 %small, label %done, label %rare
rare:
  call void @never()
  br label %done
done:
  ret void
}
