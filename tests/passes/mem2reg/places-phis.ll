; RUN: opt -passes=mem2reg -S %s | FileCheck %s
; A phi goes where different stores meet, and only if a load can still see the result.

; CHECK-LABEL: @diamond(
; CHECK-NOT: alloca
; CHECK: end:
; CHECK-NEXT: %x.0 = phi i32 [ 1, %then ], [ 0, %entry ]
; CHECK-NEXT: ret i32 %x.0
define i32 @diamond(i1 %c) {
entry:
  %x = alloca i32
  %unread = alloca i32
  store i32 0, ptr %x
  store i32 0, ptr %unread
  br i1 %c, label %then, label %end
then:
  store i32 1, ptr %x
  store i32 1, ptr %unread
  br label %end
end:
  %v = load i32, ptr %x
  ret i32 %v
}

; The load above the store sees the store of the turn before.
; CHECK-LABEL: @one_block_loop(
; CHECK: %x.0 = phi i32 [ undef, %entry ], [ %next, %loop ]
; CHECK-NEXT: %next = add i32 %x.0, 1
define i32 @one_block_loop(i1 %c) {
entry:
  %x = alloca i32
  br label %loop
loop:
  %old = load i32, ptr %x
  %next = add i32 %old, 1
  store i32 %next, ptr %x
  br i1 %c, label %loop, label %end
end:
  ret i32 %next
}

; CHECK-LABEL: @every_edge(
; CHECK: phi i32 [ 0, %entry ], [ 0, %entry ], [ 1, %other ], [ poison, %never ]
define i32 @every_edge(i32 %n) {
entry:
  %x = alloca i32
  store i32 0, ptr %x
  switch i32 %n, label %end [ i32 1, label %end  i32 2, label %other ]
other:
  store i32 1, ptr %x
  br label %end
never:
  store i32 2, ptr %x
  br label %end
end:
  %v = load i32, ptr %x
  ret i32 %v
}

; CHECK-LABEL: @same_value(
; CHECK-NOT: phi
; CHECK: ret i32 %n
define i32 @same_value(i1 %c, i32 %n) {
entry:
  %x = alloca i32
  store i32 %n, ptr %x
  br i1 %c, label %then, label %end
then:
  store i32 %n, ptr %x
  br label %end
end:
  %v = load i32, ptr %x
  ret i32 %v
}
