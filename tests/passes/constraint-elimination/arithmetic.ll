; RUN: opt -passes=constraint-elimination -S %s | FileCheck %s
; Arithmetic is looked through only where it cannot wrap.

; CHECK-LABEL: @unsigned(
; CHECK: call void @use(i1 true, i1 %wraps, i1 true, i1 true)
define void @unsigned(i8 %i, i8 %n) {
  %test = icmp ult i8 %i, %n
  call void @llvm.assume(i1 %test)
  %twice = shl nuw i8 %i, 1
  %odd = or disjoint i8 %twice, 1
  %size = mul nuw i8 %n, 2
  %inside = icmp ult i8 %odd, %size
  %beyond = add i8 %n, 1
  %wraps = icmp ult i8 %i, %beyond
  %last = add i8 %n, -1
  %upto = icmp ule i8 %i, %last
  %left = sub nuw i8 %n, %i
  %wide = zext i8 %left to i32
  %some = icmp ugt i32 %wide, 0
  call void @use(i1 %inside, i1 %wraps, i1 %upto, i1 %some)
  ret void
}

; CHECK-LABEL: @signed(
; CHECK: call void @use(i1 true, i1 true, i1 true, i1 true)
define void @signed(i8 %i, i8 %n) {
  %from = icmp sge i8 %i, 0
  call void @llvm.assume(i1 %from)
  %test = icmp slt i8 %i, %n
  call void @llvm.assume(i1 %test)
  %next = add nsw i8 %i, 1
  %r1 = icmp sle i8 %next, %n
  %r2 = icmp ule i8 %next, %n
  %wide = sext i8 %i to i32
  %limit = zext nneg i8 %n to i32
  %r3 = icmp slt i32 %wide, %limit
  %r4 = icmp ult i32 %wide, %limit
  call void @use(i1 %r1, i1 %r2, i1 %r3, i1 %r4)
  ret void
}

; CHECK-LABEL: @addresses(
; CHECK: call void @use(i1 true, i1 true, i1 %wraps, i1 true)
define void @addresses(ptr %base, i64 %i, i64 %n) {
  %test = icmp ult i64 %i, %n
  call void @llvm.assume(i1 %test)
  %end = getelementptr nuw { i32, i32 }, ptr %base, i64 %n
  %pair = getelementptr nuw { i32, i32 }, ptr %base, i64 %i
  %second = getelementptr nuw i8, ptr %pair, i64 4
  %inside = icmp ult ptr %second, %end
  %above = icmp uge ptr %pair, %base
  %plain = getelementptr i8, ptr %base, i64 4
  %wraps = icmp ugt ptr %plain, %base
  %bounded = getelementptr inbounds i8, ptr %base, i64 4
  %after = icmp ugt ptr %bounded, %base
  call void @use(i1 %inside, i1 %above, i1 %wraps, i1 %after)
  ret void
}

; Had %i been larger, the load would have been undefined behaviour.
; CHECK-LABEL: @accessed(
; CHECK: ret i1 true
@table = global [4 x i32] zeroinitializer
define i1 @accessed(i64 %i) {
  %slot = getelementptr nuw i32, ptr @table, i64 %i
  %item = load i32, ptr %slot
  %r = icmp ult i64 %i, 4
  ret i1 %r
}

declare void @use(i1, i1, i1, i1)
