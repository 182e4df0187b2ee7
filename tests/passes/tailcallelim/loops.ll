; RUN: opt -passes=tailcallelim -S %s | FileCheck %s

declare void @look(ptr)
declare void @tick()

; CHECK-LABEL: @power(
; CHECK:      tailrecurse:
; CHECK-NEXT:   %accumulator.tr = phi i32 [ 1, %entry ], [ %product, %more ]
; CHECK-NEXT:   %n.tr = phi i32 [ %n, %entry ], [ %less, %more ]
; CHECK:        %product = mul i32 %accumulator.tr, %base
; CHECK-NEXT:   br label %tailrecurse
; CHECK:        %accumulator.ret.tr = mul i32 %accumulator.tr, 1
define i32 @power(i32 %base, i32 %n) {
entry:
  %done = icmp eq i32 %n, 0
  br i1 %done, label %one, label %more
more:
  %less = sub i32 %n, 1
  %rest = call i32 @power(i32 %base, i32 %less)
  %product = mul i32 %rest, %base
  ret i32 %product
one:
  ret i32 1
}

; Subtraction cannot be reordered.
; CHECK-LABEL: @alternate(
; CHECK: tail call i32 @alternate(
define i32 @alternate(i32 %n) {
entry:
  %done = icmp eq i32 %n, 0
  br i1 %done, label %zero, label %more
more:
  %less = sub i32 %n, 1
  %rest = call i32 @alternate(i32 %less)
  %difference = sub i32 %n, %rest
  ret i32 %difference
zero:
  ret i32 0
}

; Once the address of %slot is out, any call may use it.
; CHECK-LABEL: @escapes(
; CHECK:      tail call void @tick()
; CHECK-NEXT: {{^}}  call void @look(
; CHECK-NEXT: {{^}}  call void @tick()
define void @escapes() {
  %slot = alloca i32
  call void @tick()
  call void @look(ptr %slot)
  call void @tick()
  ret void
}

; The load after the call can come first: the call writes nothing, and it was safe a moment ago.
; CHECK-LABEL: @weigh(
; CHECK:      %again = load i8, ptr %p
; CHECK-NEXT: %sum = add i8 %again, %accumulator.tr
; CHECK-NEXT: br label %tailrecurse
define i8 @weigh(ptr %p, i8 %n) memory(read) {
entry:
  %done = icmp eq i8 %n, 0
  br i1 %done, label %zero, label %more
more:
  %step = load i8, ptr %p
  %less = sub i8 %n, %step
  %rest = call i8 @weigh(ptr %p, i8 %less)
  %again = load i8, ptr %p
  %sum = add i8 %again, %rest
  ret i8 %sum
zero:
  ret i8 0
}
