; RUN: opt -passes=constraint-elimination -S %s | FileCheck %s
; Comparisons that follow from several others, in the unsigned and the signed reading.

; CHECK-LABEL: @bounds_check(
; CHECK: call void @use(i1 true, i1 false, i1 true, i1 %open)
define void @bounds_check(i64 %i, i64 %n, i64 %size) {
entry:
  %below = icmp ult i64 %i, %n
  %fits = icmp ule i64 %n, %size
  %both = select i1 %below, i1 %fits, i1 false
  br i1 %both, label %body, label %done
body:
  %inside = icmp ult i64 %i, %size
  %empty = icmp eq i64 %size, 0
  %differs = icmp ne i64 %size, %i
  %open = icmp ult i64 %n, %size
  call void @use(i1 %inside, i1 %empty, i1 %differs, i1 %open)
  br label %done
done:
  ret void
}

; Only the use below the branch is replaced.
; CHECK-LABEL: @one_use(
; CHECK: phi i1 [ %early, %entry ], [ false, %less ]
define i1 @one_use(i8 %a, i8 %b) {
entry:
  %early = icmp sge i8 %a, %b
  %test = icmp slt i8 %a, %b
  br i1 %test, label %less, label %join
less:
  br label %join
join:
  %r = phi i1 [ %early, %entry ], [ %early, %less ]
  ret i1 %r
}

; What is at least 0 is ordered alike in both readings.
; CHECK-LABEL: @both_readings(
; CHECK: call void @use(i1 true, i1 true, i1 true, i1 true)
define void @both_readings(i8 %a, i8 %b, i8 %c, i8 %d) {
  %t1 = icmp sgt i8 %a, -1
  call void @llvm.assume(i1 %t1)
  %t2 = icmp slt i8 %a, %b
  call void @llvm.assume(i1 %t2)
  %t3 = icmp ult i8 %c, %b
  call void @llvm.assume(i1 %t3)
  %t4 = icmp samesign ugt i8 %d, %c
  call void @llvm.assume(i1 %t4)
  %r1 = icmp ult i8 %a, %b
  %r2 = icmp slt i8 %c, %b
  %r3 = icmp sge i8 %c, 0
  %r4 = icmp sgt i8 %d, %c
  call void @use(i1 %r1, i1 %r2, i1 %r3, i1 %r4)
  ret void
}

; CHECK-LABEL: @case(
; CHECK: ret i1 true
define i1 @case(i8 %x, i8 %y) {
  %same = icmp eq i8 %x, %y
  call void @llvm.assume(i1 %same)
  switch i8 %x, label %other [ i8 3, label %three ]
three:
  %r = icmp eq i8 %y, 3
  ret i1 %r
other:
  ret i1 false
}

; CHECK-LABEL: @other_side(
; CHECK: call void @use(i1 %less, i1 true, i1 false, i1 false)
define void @other_side(i8 %a, i8 %b) {
  %less = icmp ult i8 %a, %b
  %some = icmp ne i8 %b, 0
  %both = select i1 %less, i1 %some, i1 false
  %more = icmp uge i8 %a, %b
  %either = or i1 %less, %more
  call void @use(i1 %both, i1 %either, i1 false, i1 false)
  ret void
}

declare void @use(i1, i1, i1, i1)
