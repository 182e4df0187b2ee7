; RUN: opt -passes=simplifycfg -S %s | FileCheck %s

declare void @work(i32)
declare void @together() convergent

; Below 5 implies below 9.
; CHECK-LABEL: @implied(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %small = icmp ult i32 %x, 5
; CHECK-NEXT:   br i1 %small, label %inner, label %exit
; CHECK:      inner:
; CHECK-NEXT:   call void @work(i32 0)
; CHECK-NEXT:   call void @work(i32 1)
; CHECK-NEXT:   br label %exit
; CHECK:      exit:
; CHECK-NEXT:   ret void
define void @implied(i32 %x) {
entry:
  %small = icmp ult i32 %x, 5
  br i1 %small, label %inner, label %exit
inner:
  call void @work(i32 0)
  %digit = icmp ult i32 %x, 9
  br i1 %digit, label %yes, label %exit
yes:
  call void @work(i32 1)
  br label %exit
exit:
  ret void
}

; %second may be poison where %first is false, so they are joined by a select.
; CHECK-LABEL: @joined(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %next = add nsw i32 %x, 1
; CHECK-NEXT:   %second = icmp slt i32 %next, 9
; CHECK-NEXT:   %or.cond = select i1 %first, i1 %second, i1 false
; CHECK-NEXT:   br i1 %or.cond, label %yes, label %exit
; CHECK:      yes:
; CHECK-NEXT:   call void @work(i32 1)
; CHECK-NEXT:   br label %exit
; CHECK:      exit:
; CHECK-NEXT:   ret void
define void @joined(i1 %first, i32 %x) {
entry:
  br i1 %first, label %test, label %exit
test:
  %next = add nsw i32 %x, 1
  %second = icmp slt i32 %next, 9
  br i1 %second, label %yes, label %exit
yes:
  call void @work(i32 1)
  br label %exit
exit:
  ret void
}

; Both conditions are poison only together, so a plain `and` will do.
; CHECK-LABEL: @joined_plainly(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %low = icmp sge i32 %x, 0
; CHECK-NEXT:   %high = icmp slt i32 %x, 100
; CHECK-NEXT:   %or.cond = and i1 %low, %high
; CHECK-NEXT:   br i1 %or.cond, label %yes, label %exit
; CHECK:      yes:
; CHECK-NEXT:   call void @work(i32 1)
; CHECK-NEXT:   br label %exit
; CHECK:      exit:
; CHECK-NEXT:   ret void
define void @joined_plainly(i32 %x) {
entry:
  %low = icmp slt i32 %x, 0
  br i1 %low, label %exit, label %test
test:
  %high = icmp slt i32 %x, 100
  br i1 %high, label %yes, label %exit
yes:
  call void @work(i32 1)
  br label %exit
exit:
  ret void
}

; The division could trap.
; CHECK-LABEL: @guarded_division(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br i1 %safe, label %test, label %exit
; CHECK:      test:
; CHECK-NEXT:   %q = udiv i32 100, %x
; CHECK-NEXT:   %big = icmp ugt i32 %q, 9
; CHECK-NEXT:   br i1 %big, label %yes, label %exit
; CHECK:      yes:
; CHECK-NEXT:   call void @work(i32 1)
; CHECK-NEXT:   br label %exit
; CHECK:      exit:
; CHECK-NEXT:   ret void
define void @guarded_division(i1 %safe, i32 %x) {
entry:
  br i1 %safe, label %test, label %exit
test:
  %q = udiv i32 100, %x
  %big = icmp ugt i32 %q, 9
  br i1 %big, label %yes, label %exit
yes:
  call void @work(i32 1)
  br label %exit
exit:
  ret void
}

; %known goes round %test, through its own copy of the call.
; CHECK-LABEL: @threaded(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br i1 %c, label %known, label %unknown
; CHECK:      known:
; CHECK-NEXT:   call void @work(i32 1)
; CHECK-NEXT:   call void @work(i32 3)
; CHECK-NEXT:   br label %yes
; CHECK:      unknown:
; CHECK-NEXT:   call void @work(i32 2)
; CHECK-NEXT:   call void @work(i32 3)
; CHECK-NEXT:   br i1 %d, label %yes, label %exit
; CHECK:      yes:
; CHECK-NEXT:   call void @work(i32 4)
; CHECK-NEXT:   br label %exit
; CHECK:      exit:
; CHECK-NEXT:   ret void
define void @threaded(i1 %c, i1 %d) {
entry:
  br i1 %c, label %known, label %unknown
known:
  call void @work(i32 1)
  br label %test
unknown:
  call void @work(i32 2)
  br label %test
test:
  %go = phi i1 [ true, %known ], [ %d, %unknown ]
  call void @work(i32 3)
  br i1 %go, label %yes, label %exit
yes:
  call void @work(i32 4)
  br label %exit
exit:
  ret void
}

; A convergent call may not be copied.
; CHECK-LABEL: @not_threaded(
; CHECK-NEXT: entry:
; CHECK-NEXT:   br i1 %c, label %known, label %test
; CHECK:      known:
; CHECK-NEXT:   call void @work(i32 1)
; CHECK-NEXT:   br label %test
; CHECK:      test:
; CHECK-NEXT:   %go = phi i1 [ true, %known ], [ %d, %entry ]
; CHECK-NEXT:   call void @together()
; CHECK-NEXT:   br i1 %go, label %yes, label %exit
; CHECK:      yes:
; CHECK-NEXT:   call void @work(i32 4)
; CHECK-NEXT:   br label %exit
; CHECK:      exit:
; CHECK-NEXT:   ret void
define void @not_threaded(i1 %c, i1 %d) {
entry:
  br i1 %c, label %known, label %test
known:
  call void @work(i32 1)
  br label %test
test:
  %go = phi i1 [ true, %known ], [ %d, %entry ]
  call void @together()
  br i1 %go, label %yes, label %exit
yes:
  call void @work(i32 4)
  br label %exit
exit:
  ret void
}

; Two branches to one block, whose phi tells them apart.
; CHECK-LABEL: @merged(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %q.not = xor i1 %q, true
; CHECK-NEXT:   %brmerge = select i1 %p, i1 true, i1 %q.not
; CHECK-NEXT:   %x.mux = select i1 %p, i32 %x, i32 2
; CHECK-NEXT:   br i1 %brmerge, label %exit, label %other
; CHECK:      other:
; CHECK-NEXT:   call void @work(i32 1)
; CHECK-NEXT:   br label %exit
; CHECK:      exit:
; CHECK-NEXT:   %r = phi i32 [ %x.mux, %entry ], [ 3, %other ]
; CHECK-NEXT:   ret i32 %r
define i32 @merged(i1 %p, i1 %q, i32 %x) {
entry:
  br i1 %p, label %exit, label %second
second:
  br i1 %q, label %other, label %exit
other:
  call void @work(i32 1)
  br label %exit
exit:
  %r = phi i32 [ %x, %entry ], [ 2, %second ], [ 3, %other ]
  ret i32 %r
}

; Opposite tests on the two sides make an xor.
; CHECK-LABEL: @nested(
; CHECK-NEXT: entry:
; CHECK-NEXT:   %0 = xor i1 %p, %q
; CHECK-NEXT:   br i1 %0, label %differ, label %same
; CHECK:      same:
; CHECK-NEXT:   call void @work(i32 1)
; CHECK-NEXT:   br label %differ
; CHECK:      differ:
; CHECK-NEXT:   ret void
define void @nested(i1 %p, i1 %q) {
entry:
  br i1 %p, label %a, label %b
a:
  br i1 %q, label %same, label %differ
b:
  br i1 %q, label %differ, label %same
same:
  call void @work(i32 1)
  br label %differ
differ:
  ret void
}
