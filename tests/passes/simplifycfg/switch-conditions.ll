; RUN: opt -passes=simplifycfg -S %s | FileCheck %s

declare void @work(i32)

; Only "less" matters here.
; CHECK-LABEL: @three_way(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %0 = icmp slt i32 %a, %b
; CHECK-NEXT:   br i1 %0, label %yes, label %exit
; CHECK:      yes:
; CHECK-NEXT:   call void @work(i32 1)
; CHECK-NEXT:   br label %exit
; CHECK:      exit:
; CHECK-NEXT:   ret void
define void @three_way(i32 %a, i32 %b) {
entry:
  %order = call i8 @llvm.scmp.i8.i32(i32 %a, i32 %b)
  switch i8 %order, label %none [ i8 -1, label %yes
                                  i8 0, label %exit
                                  i8 1, label %exit ]
none:
  unreachable
yes:
  call void @work(i32 1)
  br label %exit
exit:
  ret void
}

; Everything from 2 up takes the last case, which can be the default.
; CHECK-LABEL: @minimum(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %x = call i32 @llvm.umin.i32(i32 %y, i32 2)
; CHECK-NEXT:   switch i32 %y, label %exit [
; CHECK-NEXT:     i32 0, label %a
; CHECK-NEXT:     i32 1, label %b
; CHECK-NEXT:   ]
; CHECK:      a:
; CHECK-NEXT:   call void @work(i32 0)
; CHECK-NEXT:   br label %exit
; CHECK:      b:
; CHECK-NEXT:   call void @work(i32 1)
; CHECK-NEXT:   br label %exit
; CHECK:      exit:
; CHECK-NEXT:   ret void
define void @minimum(i32 %y) {
entry:
  %x = call i32 @llvm.umin.i32(i32 %y, i32 2)
  switch i32 %x, label %none [ i32 0, label %a
                               i32 1, label %b
                               i32 2, label %exit ]
none:
  unreachable
a:
  call void @work(i32 0)
  br label %exit
b:
  call void @work(i32 1)
  br label %exit
exit:
  ret void
}

; A choice of two constants takes only two of the ways.
; CHECK-LABEL: @select(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br i1 %c, label %a, label %exit
; CHECK:      a:
; CHECK-NEXT:   call void @work(i32 0)
; CHECK-NEXT:   br label %exit
; CHECK:      exit:
; CHECK-NEXT:   ret void
define void @select(i1 %c) {
entry:
  %x = select i1 %c, i32 1, i32 7
  switch i32 %x, label %exit [ i32 1, label %a
                               i32 2, label %b ]
a:
  call void @work(i32 0)
  br label %exit
b:
  call void @work(i32 1)
  br label %exit
exit:
  ret void
}
