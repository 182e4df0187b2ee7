; RUN: opt -passes='simplifycfg<switch-to-lookup>' -S %s | FileCheck %s

; CHECK: @switch.table.array = private unnamed_addr constant [4 x i32] [i32 55, i32 7, i32 9, i32 -1], align 4

target triple = "x86_64-unknown-linux-gnu"

declare void @work()

; The hole at 5 gets the default's value.
; CHECK-LABEL: @array(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %switch.tableidx = sub i32 %x, 3
; CHECK-NEXT:   %0 = icmp ult i32 %switch.tableidx, 4
; CHECK-NEXT:   br i1 %0, label %switch.lookup, label %exit
; CHECK:      switch.lookup:
; CHECK-NEXT:   %1 = zext nneg i32 %switch.tableidx to i64
; CHECK-NEXT:   %switch.gep = getelementptr inbounds [4 x i32], ptr @switch.table.array, i64 0, i64 %1
; CHECK-NEXT:   %switch.load = load i32, ptr %switch.gep, align 4
; CHECK-NEXT:   br label %exit
; CHECK:      exit:
; CHECK-NEXT:   %r = phi i32 [ %switch.load, %switch.lookup ], [ 9, %entry ]
; CHECK-NEXT:   ret i32 %r
define i32 @array(i32 %x) {
entry:
  switch i32 %x, label %exit [ i32 3, label %a
                               i32 4, label %b
                               i32 6, label %c ]
a:
  br label %exit
b:
  br label %exit
c:
  br label %exit
exit:
  %r = phi i32 [ 55, %a ], [ 7, %b ], [ -1, %c ], [ 9, %entry ]
  ret i32 %r
}

; The last step overflows, so the addition may not be nsw.
; CHECK-LABEL: @linear(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %switch.idx.mult = mul i8 %x, 20
; CHECK-NEXT:   %switch.offset = add i8 %switch.idx.mult, 100
; CHECK-NEXT:   ret i8 %switch.offset
define i8 @linear(i8 %x) {
entry:
  switch i8 %x, label %none [ i8 0, label %a
                              i8 1, label %b
                              i8 2, label %exit ]
none:
  unreachable
a:
  br label %exit
b:
  br label %exit
exit:
  %r = phi i8 [ 100, %a ], [ 120, %b ], [ -116, %entry ]
  ret i8 %r
}

; The default does real work, so a mask tells the hole from the cases.
; CHECK-LABEL: @masked_bitmap(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %0 = icmp ult i32 %x, 5
; CHECK-NEXT:   %switch.maskindex = trunc i32 %x to i8
; CHECK-NEXT:   %switch.shifted = lshr i8 23, %switch.maskindex
; CHECK-NEXT:   %switch.lobit = trunc i8 %switch.shifted to i1
; CHECK-NEXT:   %or.cond = select i1 %0, i1 %switch.lobit, i1 false
; CHECK-NEXT:   br i1 %or.cond, label %switch.lookup, label %default
; CHECK:      default:
; CHECK-NEXT:   call void @work()
; CHECK-NEXT:   br label %exit
; CHECK:      switch.lookup:
; CHECK-NEXT:   %switch.cast = zext i32 %x to i40
; CHECK-NEXT:   %switch.shiftamt = mul nuw nsw i40 %switch.cast, 8
; CHECK-NEXT:   %switch.downshift = lshr i40 12885426437, %switch.shiftamt
; CHECK-NEXT:   %switch.masked = trunc i40 %switch.downshift to i8
; CHECK-NEXT:   br label %exit
; CHECK:      exit:
; CHECK-NEXT:   %r = phi i8 [ 0, %default ], [ %switch.masked, %switch.lookup ]
; CHECK-NEXT:   ret i8 %r
define i8 @masked_bitmap(i32 %x) {
entry:
  switch i32 %x, label %default [ i32 0, label %a
                                  i32 1, label %b
                                  i32 2, label %c
                                  i32 4, label %exit ]
a:
  br label %exit
b:
  br label %exit
c:
  br label %exit
default:
  call void @work()
  br label %exit
exit:
  %r = phi i8 [ 5, %a ], [ 1, %b ], [ 8, %c ], [ 3, %entry ], [ 0, %default ]
  ret i8 %r
}

; Only the default gives 0, so comparing with 0 repeats the range check.
; CHECK-LABEL: @reused_check(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %0 = icmp ult i32 %x, 3
; CHECK-NEXT:   %inverted.cmp = xor i1 %0, true
; CHECK-NEXT:   %switch.idx.mult = mul nsw i32 %x, 10
; CHECK-NEXT:   %switch.offset = add nsw i32 %switch.idx.mult, 10
; CHECK-NEXT:   %r = select i1 %0, i32 %switch.offset, i32 0
; CHECK-NEXT:   %missing = icmp eq i32 %r, 0
; CHECK-NEXT:   ret i1 %inverted.cmp
define i1 @reused_check(i32 %x) {
entry:
  switch i32 %x, label %exit [ i32 0, label %a
                               i32 1, label %b
                               i32 2, label %c ]
a:
  br label %exit
b:
  br label %exit
c:
  br label %exit
exit:
  %r = phi i32 [ 10, %a ], [ 20, %b ], [ 30, %c ], [ 0, %entry ]
  %missing = icmp eq i32 %r, 0
  ret i1 %missing
}
