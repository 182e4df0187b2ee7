; RUN: opt -passes=jump-threading -S %s | FileCheck %s
; RUN: opt -passes=jump-threading -jump-threading-threshold=8 -S %s | FileCheck %s --check-prefix=MORE
; No block is copied that is large, that may not be copied, or that heads a loop.

; CHECK-NOT: .thread
; MORE: join.thread:
define void @too_large(i1 %c, i1 %d) {
entry:
  br i1 %c, label %left, label %join
left:
  call void @a()
  br label %join
join:
  %p = phi i1 [ true, %left ], [ %d, %entry ]
  call void @a()
  call void @a()
  br i1 %p, label %yes, label %no
yes:
  call void @a()
  ret void
no:
  ret void
}

; MORE-LABEL: @convergent(
; MORE-NOT: .thread
define void @convergent(i1 %c, i1 %d) {
entry:
  br i1 %c, label %left, label %join
left:
  call void @a()
  br label %join
join:
  %p = phi i1 [ true, %left ], [ %d, %entry ]
  call void @a() convergent
  br i1 %p, label %yes, label %no
yes:
  call void @a()
  ret void
no:
  ret void
}

; CHECK: %more = phi i1 [ true, %entry ], [ %again, %body ]
define void @header() {
entry:
  br label %loop
loop:
  %more = phi i1 [ true, %entry ], [ %again, %body ]
  br i1 %more, label %body, label %done
body:
  %again = call i1 @ask()
  br label %loop
done:
  ret void
}

declare void @a()
declare i1 @ask()
