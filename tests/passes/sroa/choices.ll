; RUN: opt -passes='sroa<modify-cfg>' -S %s | FileCheck %s --check-prefixes=CHECK,MODIFY
; RUN: opt -passes='sroa<preserve-cfg>' -S %s | FileCheck %s --check-prefixes=CHECK,PRESERVE
; A choice between addresses becomes one between values. Where one may be invalid, that takes a branch.

; CHECK-LABEL: @both_safe(
; CHECK-NEXT: select i1 %c, i32 1, i32 2
define i32 @both_safe(i1 %c) {
  %a = alloca i32
  %b = alloca i32
  store i32 1, ptr %a
  store i32 2, ptr %b
  %p = select i1 %c, ptr %a, ptr %b
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @one_unknown(
; MODIFY: br i1 %c, label %entry.cont, label %entry.else
; MODIFY: entry.else:
; MODIFY-NEXT: %v.else.val = load i32, ptr %other
; MODIFY: %v = phi i32 [ 1, %entry ], [ %v.else.val, %entry.else ]
; PRESERVE: %p = select i1 %c, ptr %a, ptr %other
define i32 @one_unknown(i1 %c, ptr %other) {
entry:
  %a = alloca i32
  store i32 1, ptr %a
  %p = select i1 %c, ptr %a, ptr %other
  %v = load i32, ptr %p
  ret i32 %v
}

; CHECK-LABEL: @through_phi(
; CHECK: phi i32 [ 1, %entry ], [ 2, %other ]
define i32 @through_phi(i1 %c) {
entry:
  %a = alloca i32
  %b = alloca i32
  store i32 1, ptr %a
  store i32 2, ptr %b
  br i1 %c, label %end, label %other
other:
  br label %end
end:
  %p = phi ptr [ %a, %entry ], [ %b, %other ]
  %v = load i32, ptr %p
  ret i32 %v
}
