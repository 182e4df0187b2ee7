; RUN: opt -passes='print<scalar-evolution>' -disable-output %s 2>&1 | FileCheck %s

; CHECK-LABEL: Classifying expressions for: @algebra
; CHECK: %twice = add
; CHECK-NEXT: --> ((2 * %a) + %b)
; CHECK: %gone = sub
; CHECK-NEXT: --> (2 * %a)
; CHECK: %factored = add
; CHECK-NEXT: --> ((1 + %b) * %a)
; CHECK: %field = and
; CHECK-NEXT: --> (4 * (zext i4 (trunc i32 (%a /u 4) to i4) to i32))<nuw><nsw> U: [0,61)
; CHECK: %half = ashr
; CHECK-NEXT: --> (sext i16 (trunc i32 %a to i16) to i32) U: [-32768,32768)
; CHECK: %rest = urem
; CHECK-NEXT: --> ((-7 * (%a /u 7)) + %a)
; CHECK: %wide = zext
; CHECK-NEXT: --> ((zext i32 %a to i64) + (-7 * ((zext i32 %a to i64) /u 7))<nsw>)
; CHECK: %larger = select
; CHECK-NEXT: --> (%a smax %b)
; CHECK: %positive = select
; CHECK-NEXT: --> (1 umax %a)
; CHECK: %both = select
; CHECK-NEXT: --> (%less umin_seq %zero)
; CHECK: %floor = call
; CHECK-NEXT: --> ((-1 * (%a umin %b)) + %a)
; CHECK: %third = udiv
; CHECK-NEXT: --> (%a /u 6)
define void @algebra(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  %twice = add i32 %sum, %a
  %gone = sub i32 %twice, %b
  %product = mul i32 %a, %b
  %factored = add i32 %product, %a
  %field = and i32 %a, 60
  %up = shl i32 %a, 16
  %half = ashr i32 %up, 16
  %rest = urem i32 %a, 7
  %wide = zext i32 %rest to i64
  %less = icmp slt i32 %a, %b
  %larger = select i1 %less, i32 %b, i32 %a
  %zero = icmp eq i32 %a, 0
  %positive = select i1 %zero, i32 1, i32 %a
  %both = select i1 %less, i1 %zero, i1 false
  %floor = call i32 @llvm.usub.sat.i32(i32 %a, i32 %b)
  %halved = lshr i32 %a, 1
  %third = udiv i32 %halved, 3
  ret void
}

; A sum of a counter, and a product of two, are recurrences of a higher order.
; CHECK-LABEL: Classifying expressions for: @polynomials
; CHECK: %total = phi
; CHECK-NEXT: --> {0,+,0,+,1}<%loop> {{.*}} Exits: 36
; CHECK: %previous = phi
; CHECK-NEXT: --> {-1,+,1}
; CHECK: %power = phi
; CHECK-NEXT: --> %power {{.*}} Exits: 19683
; CHECK: %square = mul
; CHECK-NEXT: --> {0,+,1,+,2}<%loop> {{.*}} Exits: 81
; CHECK: %slot = getelementptr
; CHECK-NEXT: --> {%p,+,4}{{.*}} Exits: (36 + %p)
; CHECK: Loop %loop: backedge-taken count is i32 9
; CHECK: Loop %loop: Trip multiple is 10
define void @polynomials(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %more.total, %loop ]
  %previous = phi i32 [ -1, %entry ], [ %i, %loop ]
  %power = phi i32 [ 1, %entry ], [ %tripled, %loop ]
  %more.total = add i32 %total, %i
  %tripled = mul i32 %power, 3
  %square = mul i32 %i, %i
  %slot = getelementptr i32, ptr %p, i32 %i
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 10
  br i1 %more, label %loop, label %done
done:
  ret void
}
