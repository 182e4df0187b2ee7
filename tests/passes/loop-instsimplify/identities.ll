; RUN: opt -passes=loop-instsimplify -S %s | FileCheck %s

declare i1 @more(i8)

; Only once %same is %k is the phi seen to be 0. Code outside the loop is left alone.
; CHECK-LABEL: define {{.*}}@round_the_back_edge(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label %loop
; CHECK: loop:
; CHECK-NEXT:   %more = call i1 @more(i8 %x)
; CHECK-NEXT:   br i1 %more, label %loop, label %exit
; CHECK: exit:
; CHECK-NEXT:   %r = add i8 %x, 0
; CHECK-NEXT:   ret i8 %r
define i8 @round_the_back_edge(i8 %x) {
entry:
  br label %loop
loop:
  %k = phi i8 [ 0, %entry ], [ %same, %loop ]
  %sum = add i8 %x, %k
  %same = mul i8 %k, 1
  %more = call i1 @more(i8 %sum)
  br i1 %more, label %loop, label %exit
exit:
  %r = add i8 %x, 0
  ret i8 %r
}

; The phi after the inner loop has one value, but keeps that loop closed.
; CHECK-LABEL: define {{.*}}@exit_phi(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br label %outer
; CHECK: outer:
; CHECK-NEXT:   br label %inner
; CHECK: inner:
; CHECK-NEXT:   %v = load i8, ptr %p, align 1
; CHECK-NEXT:   %more = call i1 @more(i8 0)
; CHECK-NEXT:   br i1 %more, label %inner, label %latch
; CHECK: latch:
; CHECK-NEXT:   %last = phi i8 [ %v, %inner ]
; CHECK-NEXT:   store i8 %last, ptr %p, align 1
; CHECK-NEXT:   br label %outer
define void @exit_phi(ptr %p) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %v = load i8, ptr %p
  %more = call i1 @more(i8 0)
  br i1 %more, label %inner, label %latch
latch:
  %last = phi i8 [ %v, %inner ]
  store i8 %last, ptr %p
  br label %outer
}
