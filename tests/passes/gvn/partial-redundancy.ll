; RUN: opt -passes=gvn -S %s | FileCheck %s
; What one path lacks is done on that path, unless it could trap where it did not before.

declare void @may_exit() memory(none)

; CHECK-LABEL: @product(
; CHECK: %.pre = mul i32 %x, %x
; CHECK: ret i32 %b.pre-phi
define i32 @product(i1 %c, i32 %x, ptr %p) {
  br i1 %c, label %left, label %join
left:
  %a = mul i32 %x, %x
  store i32 %a, ptr %p
  br label %join
join:
  %b = mul i32 %x, %x
  ret i32 %b
}

; CHECK-LABEL: @load(
; CHECK: %v.pre = load i32, ptr %p
; CHECK: %v = phi i32
define i32 @load(i1 %c, ptr %p) {
  br i1 %c, label %left, label %join
left:
  store i32 1, ptr %p
  br label %join
join:
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @guarded_load(
; CHECK: call void @may_exit()
; CHECK-NEXT: %v = load i32, ptr %p
define i32 @guarded_load(i1 %c, ptr %p) {
  br i1 %c, label %left, label %join
left:
  store i32 1, ptr %p
  br label %join
join:
  call void @may_exit()
  %v = load i32, ptr %p
  ret i32 %v
}
