; RUN: opt -passes=loop-sink -S %s | FileCheck %s

declare void @use(i8)

; %rare and what it needs are copied into both cold blocks. The loop may change what %v has read.
; CHECK-LABEL: define {{.*}}@profiled(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %v = load i8, ptr %p, align 1
; CHECK-NEXT:   %hot = add i8 %a, 1
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   %k = load volatile i8, ptr %p, align 1
; CHECK-NEXT:   call void @use(i8 %hot)
; CHECK-NEXT:   switch i8 %k, label %loop [
; CHECK-NEXT:   i8 0, label %exit
; CHECK-NEXT:   i8 1, label %first
; CHECK-NEXT:   i8 2, label %second
; CHECK-NEXT:   ], !prof !1
; CHECK: first:
; CHECK-NEXT:   %half2 = mul i8 %a, 3
; CHECK-NEXT:   %rare1 = xor i8 %half2, %v
; CHECK-NEXT:   call void @use(i8 %rare1)
; CHECK-NEXT:   br label %loop
; CHECK: second:
; CHECK-NEXT:   %half = mul i8 %a, 3
; CHECK-NEXT:   %rare = xor i8 %half, %v
; CHECK-NEXT:   call void @use(i8 %rare)
; CHECK-NEXT:   br label %loop
; CHECK: exit:
; CHECK-NEXT:   ret void
define void @profiled(i8 %a, ptr %p) !prof !0 {
entry:
  %v = load i8, ptr %p
  %hot = add i8 %a, 1
  %half = mul i8 %a, 3
  %rare = xor i8 %half, %v
  br label %loop
loop:
  %k = load volatile i8, ptr %p
  call void @use(i8 %hot)
  switch i8 %k, label %loop [ i8 0, label %exit
                              i8 1, label %first
                              i8 2, label %second ], !prof !1
first:
  call void @use(i8 %rare)
  br label %loop
second:
  call void @use(i8 %rare)
  br label %loop
exit:
  ret void
}

; CHECK-LABEL: define {{.*}}@without_a_profile(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %rare = mul i8 %a, 3
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   %k = load volatile i8, ptr %p, align 1
; CHECK-NEXT:   switch i8 %k, label %loop [
; CHECK-NEXT:   i8 0, label %exit
; CHECK-NEXT:   i8 1, label %cold
; CHECK-NEXT:   i8 2, label %cold
; CHECK-NEXT:   ], !prof !1
; CHECK: cold:
; CHECK-NEXT:   call void @use(i8 %rare)
; CHECK-NEXT:   br label %loop
; CHECK: exit:
; CHECK-NEXT:   ret void
define void @without_a_profile(i8 %a, ptr %p) {
entry:
  %rare = mul i8 %a, 3
  br label %loop
loop:
  %k = load volatile i8, ptr %p
  switch i8 %k, label %loop [ i8 0, label %exit
                              i8 1, label %cold
                              i8 2, label %cold ], !prof !1
cold:
  call void @use(i8 %rare)
  br label %loop
exit:
  ret void
}

!0 = !{!"function_entry_count", i64 100}
!1 = !{!"branch_weights", i32 1000, i32 100, i32 1, i32 2}
