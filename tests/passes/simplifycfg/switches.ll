; RUN: opt -passes='simplifycfg<switch-range-to-icmp;forward-switch-cond>' -S %s | FileCheck %s

target datalayout = "n8:16:32:64"

declare void @work(i32)

; A ladder of comparisons is a switch.
; CHECK-LABEL: @ladder(
; CHECK-NEXT: entry:
; CHECK-NEXT:   switch i32 %x, label %exit [
; CHECK-NEXT:     i32 1, label %one
; CHECK-NEXT:     i32 7, label %seven
; CHECK-NEXT:   ]
; CHECK:      one:
; CHECK-NEXT:   call void @work(i32 1)
; CHECK-NEXT:   br label %exit
; CHECK:      seven:
; CHECK-NEXT:   call void @work(i32 7)
; CHECK-NEXT:   br label %exit
; CHECK:      exit:
; CHECK-NEXT:   ret void
define void @ladder(i32 %x) {
entry:
  %is1 = icmp eq i32 %x, 1
  br i1 %is1, label %one, label %next
next:
  %not7 = icmp ne i32 %x, 7
  br i1 %not7, label %exit, label %seven
one:
  call void @work(i32 1)
  br label %exit
seven:
  call void @work(i32 7)
  br label %exit
exit:
  ret void
}

; So is a chain of `||`. Its odd term is frozen and tested first.
; CHECK-LABEL: @chain(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %0 = freeze i1 %odd
; CHECK-NEXT:   br i1 %0, label %yes, label %switch.early.test
; CHECK:      switch.early.test:
; CHECK-NEXT:   switch i8 %x, label %exit [
; CHECK-NEXT:     i8 32, label %yes
; CHECK-NEXT:     i8 9, label %yes
; CHECK-NEXT:   ]
; CHECK:      yes:
; CHECK-NEXT:   call void @work(i32 1)
; CHECK-NEXT:   br label %exit
; CHECK:      exit:
; CHECK-NEXT:   ret void
define void @chain(i8 %x, i1 %odd) {
entry:
  %space = icmp eq i8 %x, 32
  %tab = icmp eq i8 %x, 9
  %blank = or i1 %space, %tab
  %any = select i1 %blank, i1 true, i1 %odd
  br i1 %any, label %yes, label %exit
yes:
  call void @work(i32 1)
  br label %exit
exit:
  ret void
}

; Neighbouring cases are a range.
; CHECK-LABEL: @range(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %x.off = add i32 %x, -4
; CHECK-NEXT:   %switch = icmp ult i32 %x.off, 3
; CHECK-NEXT:   br i1 %switch, label %yes, label %exit
; CHECK:      yes:
; CHECK-NEXT:   call void @work(i32 1)
; CHECK-NEXT:   br label %exit
; CHECK:      exit:
; CHECK-NEXT:   ret void
define void @range(i32 %x) {
entry:
  switch i32 %x, label %exit [ i32 5, label %yes
                               i32 4, label %yes
                               i32 6, label %yes ]
yes:
  call void @work(i32 1)
  br label %exit
exit:
  ret void
}

; Two bits have four values: 9 is none of them, and only 3 is left for the default.
; CHECK-LABEL: @dead_cases(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %x = and i32 %y, 3
; CHECK-NEXT:   switch i32 %x, label %entry.unreachabledefault [
; CHECK-NEXT:     i32 0, label %a
; CHECK-NEXT:     i32 2, label %exit
; CHECK-NEXT:     i32 1, label %b
; CHECK-NEXT:     i32 3, label %rest
; CHECK-NEXT:   ]
; CHECK:      a:
; CHECK-NEXT:   call void @work(i32 0)
; CHECK-NEXT:   br label %exit
; CHECK:      b:
; CHECK-NEXT:   call void @work(i32 1)
; CHECK-NEXT:   br label %exit
; CHECK:      entry.unreachabledefault:
; CHECK-NEXT:   unreachable
; CHECK:      rest:
; CHECK-NEXT:   call void @work(i32 2)
; CHECK-NEXT:   br label %exit
; CHECK:      exit:
; CHECK-NEXT:   ret void
define void @dead_cases(i32 %y) {
entry:
  %x = and i32 %y, 3
  switch i32 %x, label %rest [ i32 0, label %a
                               i32 9, label %a
                               i32 1, label %b
                               i32 2, label %exit ]
a:
  call void @work(i32 0)
  br label %exit
b:
  call void @work(i32 1)
  br label %exit
rest:
  call void @work(i32 2)
  br label %exit
exit:
  ret void
}

; Two cases that choose constants are two selects.
; CHECK-LABEL: @selects(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %switch.selectcmp = icmp eq i32 %x, 8
; CHECK-NEXT:   %switch.select = select i1 %switch.selectcmp, i32 2, i32 9
; CHECK-NEXT:   %switch.selectcmp1 = icmp eq i32 %x, 1
; CHECK-NEXT:   %switch.select2 = select i1 %switch.selectcmp1, i32 10, i32 %switch.select
; CHECK-NEXT:   ret i32 %switch.select2
define i32 @selects(i32 %x) {
entry:
  switch i32 %x, label %exit [ i32 1, label %a
                               i32 8, label %b ]
a:
  br label %exit
b:
  br label %exit
exit:
  %r = phi i32 [ 10, %a ], [ 2, %b ], [ 9, %entry ]
  ret i32 %r
}

; Cases that yield their own value can all yield the condition.
; CHECK-LABEL: @forwarded(
; CHECK-NEXT: entry:
; CHECK-NEXT:   switch i32 %x, label %exit [
; CHECK-NEXT:     i32 3, label %a
; CHECK-NEXT:     i32 17, label %a
; CHECK-NEXT:   ]
; CHECK:      a:
; CHECK-NEXT:   br label %exit
; CHECK:      exit:
; CHECK-NEXT:   %r = phi i32 [ %x, %a ], [ %other, %entry ]
; CHECK-NEXT:   ret i32 %r
define i32 @forwarded(i32 %x, i32 %other) {
entry:
  switch i32 %x, label %exit [ i32 3, label %a
                               i32 17, label %b ]
a:
  br label %exit
b:
  br label %exit
exit:
  %r = phi i32 [ 3, %a ], [ 17, %b ], [ %other, %entry ]
  ret i32 %r
}

; Evenly spaced cases are renumbered from 0.
; CHECK-LABEL: @sparse(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %0 = sub i32 %x, 96
; CHECK-NEXT:   %1 = call i32 @llvm.fshl.i32(i32 %0, i32 %0, i32 28)
; CHECK-NEXT:   switch i32 %1, label %exit [
; CHECK-NEXT:     i32 0, label %a
; CHECK-NEXT:     i32 1, label %b
; CHECK-NEXT:     i32 2, label %a
; CHECK-NEXT:     i32 4, label %b
; CHECK-NEXT:   ]
; CHECK:      a:
; CHECK-NEXT:   call void @work(i32 0)
; CHECK-NEXT:   br label %exit
; CHECK:      b:
; CHECK-NEXT:   call void @work(i32 1)
; CHECK-NEXT:   br label %exit
; CHECK:      exit:
; CHECK-NEXT:   ret void
define void @sparse(i32 %x) {
entry:
  switch i32 %x, label %exit [ i32 96, label %a
                               i32 112, label %b
                               i32 128, label %a
                               i32 160, label %b ]
a:
  call void @work(i32 0)
  br label %exit
b:
  call void @work(i32 1)
  br label %exit
exit:
  ret void
}

; Powers of two are numbered by their exponent.
; CHECK-LABEL: @powers(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %0 = call i32 @llvm.ctpop.i32(i32 %x)
; CHECK-NEXT:   %1 = icmp eq i32 %0, 1
; CHECK-NEXT:   br i1 %1, label %entry.split, label %exit
; CHECK:      entry.split:
; CHECK-NEXT:   %2 = call i32 @llvm.cttz.i32(i32 %x, i1 true)
; CHECK-NEXT:   switch i32 %2, label %exit [
; CHECK-NEXT:     i32 1, label %a
; CHECK-NEXT:     i32 3, label %b
; CHECK-NEXT:     i32 5, label %a
; CHECK-NEXT:     i32 6, label %b
; CHECK-NEXT:   ]
; CHECK:      a:
; CHECK-NEXT:   call void @work(i32 0)
; CHECK-NEXT:   br label %exit
; CHECK:      b:
; CHECK-NEXT:   call void @work(i32 1)
; CHECK-NEXT:   br label %exit
; CHECK:      exit:
; CHECK-NEXT:   ret void
define void @powers(i32 %x) {
entry:
  switch i32 %x, label %exit [ i32 2, label %a
                               i32 8, label %b
                               i32 32, label %a
                               i32 64, label %b ]
a:
  call void @work(i32 0)
  br label %exit
b:
  call void @work(i32 1)
  br label %exit
exit:
  ret void
}

; The comparison in the default block is one more case.
; CHECK-LABEL: @absorbed(
; CHECK-NEXT: entry:
; CHECK-NEXT:   switch i8 %x, label %default [
; CHECK-NEXT:     i8 1, label %exit
; CHECK-NEXT:     i8 20, label %exit
; CHECK-NEXT:     i8 90, label %exit
; CHECK-NEXT:   ]
; CHECK:      default:
; CHECK-NEXT:   br label %exit
; CHECK:      exit:
; CHECK-NEXT:   %r = phi i1 [ true, %entry ], [ true, %entry ], [ false, %default ], [ true, %entry ]
; CHECK-NEXT:   ret i1 %r
define i1 @absorbed(i8 %x) {
entry:
  switch i8 %x, label %default [ i8 1, label %exit
                                 i8 20, label %exit ]
default:
  %is90 = icmp eq i8 %x, 90
  br label %exit
exit:
  %r = phi i1 [ true, %entry ], [ true, %entry ], [ %is90, %default ]
  ret i1 %r
}
