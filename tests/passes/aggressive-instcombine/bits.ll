; RUN: opt -passes=aggressive-instcombine -S %s | FileCheck %s
; Idioms with bits become one test, or one intrinsic.

@places = constant [32 x i8] c"\00\01\1C\02\1D\0E\18\03\1E\16\14\0F\19\11\04\08\1F\1B\0D\17\15\13\10\07\1A\0C\12\06\0B\05\0A\09"
@stripes = constant [4 x i16] [i16 7, i16 9, i16 7, i16 9], align 2

; CHECK-LABEL: @any_bit(
; CHECK-NEXT: %1 = and i8 %x, 41
; CHECK-NEXT: %2 = icmp ne i8 %1, 0
; CHECK-NEXT: %3 = zext i1 %2 to i8
; CHECK-NEXT: ret i8 %3
define i8 @any_bit(i8 %x) {
  %a = lshr i8 %x, 3
  %b = lshr i8 %x, 5
  %o = or i8 %a, %b
  %p = or i8 %o, %x
  %r = and i8 %p, 1
  ret i8 %r
}

; CHECK-LABEL: @all_bits(
; CHECK-NEXT: %1 = and i8 %x, 40
; CHECK-NEXT: %2 = icmp eq i8 %1, 40
; CHECK-NEXT: %3 = zext i1 %2 to i8
; CHECK-NEXT: ret i8 %3
define i8 @all_bits(i8 %x) {
  %a = lshr i8 %x, 3
  %b = lshr i8 %x, 5
  %m = and i8 %a, 1
  %r = and i8 %m, %b
  ret i8 %r
}

; CHECK-LABEL: @zero_test(
; CHECK-NEXT: %1 = or i32 %x, %y
; CHECK-NEXT: %2 = or i32 %1, %z
; CHECK-NEXT: %3 = icmp eq i32 %2, 0
; CHECK-NEXT: ret i1 %3
define i1 @zero_test(i32 %x, i32 %y, i32 %z) {
  %a = shl nuw i32 %x, 8
  %o = or i32 %a, %y
  %b = shl nsw i32 %z, 16
  %p = or i32 %o, %b
  %r = icmp eq i32 %p, 0
  ret i1 %r
}

; The branch hid any poison in %y, so that is frozen.
; CHECK-LABEL: @guarded_funnel(
; CHECK: entry:
; CHECK-NEXT: %z = icmp eq i32 %n, 0
; CHECK-NEXT: br i1 %z, label %end, label %shift
; CHECK: shift:
; CHECK-NEXT: br label %end
; CHECK: end:
; CHECK-NEXT: %0 = freeze i32 %y
; CHECK-NEXT: %1 = call i32 @llvm.fshl.i32(i32 %x, i32 %0, i32 %n)
; CHECK-NEXT: ret i32 %1
define i32 @guarded_funnel(i32 %x, i32 %y, i32 %n) {
entry:
  %z = icmp eq i32 %n, 0
  br i1 %z, label %end, label %shift

shift:
  %m = sub i32 32, %n
  %h = shl i32 %x, %n
  %l = lshr i32 %y, %m
  %o = or i32 %l, %h
  br label %end

end:
  %r = phi i32 [ %o, %shift ], [ %x, %entry ]
  ret i32 %r
}

; CHECK-LABEL: @ones(
; CHECK-NEXT: %1 = call i16 @llvm.ctpop.i16(i16 %x)
; CHECK-NEXT: ret i16 %1
define i16 @ones(i16 %x) {
  %a = lshr i16 %x, 1
  %b = and i16 %a, 21845
  %c = sub i16 %x, %b
  %d = and i16 %c, 13107
  %e = lshr i16 %c, 2
  %f = and i16 %e, 13107
  %g = add i16 %f, %d
  %h = lshr i16 %g, 4
  %i = add i16 %h, %g
  %j = and i16 %i, 3855
  %k = mul i16 %j, 257
  %r = lshr i16 %k, 8
  ret i16 %r
}

; CHECK-LABEL: @zeros(
; CHECK-NEXT: %1 = call i32 @llvm.cttz.i32(i32 %x, i1 true)
; CHECK-NEXT: %2 = icmp eq i32 %x, 0
; CHECK-NEXT: %3 = select i1 %2, i32 0, i32 %1, !prof !{{[0-9]+}}
; CHECK-NEXT: %4 = trunc i32 %3 to i8
; CHECK-NEXT: ret i8 %4
define i8 @zeros(i32 %x) {
  %n = sub i32 0, %x
  %b = and i32 %n, %x
  %m = mul i32 %b, 125613361
  %h = lshr i32 %m, 27
  %i = zext i32 %h to i64
  %p = getelementptr inbounds i8, ptr @places, i64 %i
  %r = load i8, ptr %p, align 1
  ret i8 %r
}

; CHECK-LABEL: @every_other(
; CHECK-NEXT: ret i16 9
define i16 @every_other(i64 %i) {
  %s = getelementptr inbounds i8, ptr @stripes, i64 2
  %p = getelementptr inbounds i32, ptr %s, i64 %i
  %r = load i16, ptr %p, align 2
  ret i16 %r
}

; CHECK-LABEL: @each(
; CHECK-NEXT: %p = getelementptr inbounds i16, ptr @stripes, i64 %i
; CHECK-NEXT: %r = load i16, ptr %p, align 2
; CHECK-NEXT: ret i16 %r
define i16 @each(i64 %i) {
  %p = getelementptr inbounds i16, ptr @stripes, i64 %i
  %r = load i16, ptr %p, align 2
  ret i16 %r
}
