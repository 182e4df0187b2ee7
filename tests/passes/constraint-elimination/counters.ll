; RUN: opt -passes=constraint-elimination -S %s | FileCheck %s
; A loop that ends on an equality keeps its counter between its start and its limit.

; CHECK-LABEL: @upwards(
; CHECK: call void @use(i1 true)
; CHECK: ret i1 true
define i1 @upwards(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ne i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %inside = icmp ult i32 %i, %n
  call void @use(i1 %inside)
  %next = add i32 %i, 1
  br label %loop
done:
  %r = icmp ule i32 %i, %n
  ret i1 %r
}

; CHECK-LABEL: @downwards(
; CHECK: call void @use(i1 true)
define void @downwards(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %n, %entry ], [ %next, %body ]
  %over = icmp eq i32 %i, 0
  br i1 %over, label %done, label %body
body:
  %next = add i32 %i, -1
  %inside = icmp ult i32 %next, %n
  call void @use(i1 %inside)
  br label %loop
done:
  ret void
}

; Steps of 4 reach an end that is 40 bytes on.
; CHECK-LABEL: @iterator(
; CHECK: call void @use(i1 true)
define void @iterator(ptr %first) {
entry:
  %end = getelementptr inbounds i8, ptr %first, i64 40
  br label %loop
loop:
  %p = phi ptr [ %first, %entry ], [ %next, %body ]
  %more = icmp ne ptr %p, %end
  br i1 %more, label %body, label %done
body:
  %inside = icmp ult ptr %p, %end
  call void @use(i1 %inside)
  %next = getelementptr inbounds i8, ptr %p, i64 4
  br label %loop
done:
  ret void
}

; CHECK-LABEL: @may_jump_over(
; CHECK: call void @use(i1 %inside)
define void @may_jump_over(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ne i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %inside = icmp ult i32 %i, %n
  call void @use(i1 %inside)
  %next = add i32 %i, 2
  br label %loop
done:
  ret void
}

declare void @use(i1)
