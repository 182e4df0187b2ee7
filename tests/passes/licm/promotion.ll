; RUN: opt -passes=licm -S %s | FileCheck %s
; A variable moves to a register. Its store moves out only if the loop was sure to store.

@total = global i32 0

; CHECK-LABEL: @always_stored(
; CHECK:      %total.promoted = load i32, ptr @total
; CHECK:      loop:
; CHECK-NOT:    @total
; CHECK:      end:
; CHECK-NEXT:   %new.lcssa = phi i32 [ %new, %loop ]
; CHECK-NEXT:   store i32 %new.lcssa, ptr @total
define void @always_stored() {
entry:
  br label %loop
loop:
  %old = load i32, ptr @total
  %new = add i32 %old, 7
  store i32 %new, ptr @total
  %c = icmp ult i32 %new, 100
  br i1 %c, label %loop, label %end
end:
  ret void
}

; CHECK-LABEL: @maybe_stored(
; CHECK:      %total.promoted = load i32, ptr @total
; CHECK-NOT:    load
; CHECK:        store i32 %new, ptr @total
; CHECK:      end:
; CHECK-NEXT:   ret void
define void @maybe_stored() {
entry:
  br label %loop
loop:
  %old = load i32, ptr @total
  %c = icmp ult i32 %old, 100
  br i1 %c, label %latch, label %end
latch:
  %new = add i32 %old, 7
  store i32 %new, ptr @total
  br label %loop
end:
  ret void
}
