; RUN: opt -passes=inline -inline-threshold=0 -inline-call-penalty=0 -S %s | FileCheck %s
; With no threshold to spend, a call is inlined only if its arguments fold nearly all of the callee.
target triple = "x86_64-unknown-linux-gnu"

declare void @work(i32, i32, i32, i32, i32, i32, i32, i32)
declare void @keep(ptr)

define i32 @choose(i32 %mode, i32 %x) {
entry:
  %wide = zext i32 %mode to i64
  %zero = icmp eq i64 %wide, 0
  %pick = select i1 %zero, i32 7, i32 %x
  br i1 %zero, label %join, label %busy
busy:
  call void @work(i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)
  br label %join
join:
  %kind = phi i32 [ %pick, %entry ], [ %x, %busy ]
  switch i32 %kind, label %other [ i32 7, label %done
                                   i32 8, label %other ]
other:
  call void @work(i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)
  br label %done
done:
  %r = mul i32 %x, %mode
  ret i32 %r
}

; CHECK-LABEL: define i32 @constants(
; CHECK-NEXT:  %b = call i32 @choose(i32 %x, i32 %x)
; CHECK-NEXT:  %sum = add i32 0, %b
define i32 @constants(i32 %x) {
  %a = call i32 @choose(i32 0, i32 %x)
  %b = call i32 @choose(i32 %x, i32 %x)
  %sum = add i32 %a, %b
  ret i32 %sum
}

define void @swap(ptr %p) {
  %q = getelementptr inbounds i32, ptr %p, i64 1
  %a = load i32, ptr %p
  %b = load i32, ptr %q
  store i32 %b, ptr %p
  store i32 %a, ptr %q
  ret void
}

define void @swap_and_leak(ptr %p) {
  call void @swap(ptr %p) alwaysinline
  call void @keep(ptr %p)
  ret void
}

; Accesses to an alloca are free, unless its address gets out.
; CHECK-LABEL: define void @slots(
; CHECK:       load i32, ptr %pair
; CHECK:       call void @swap(ptr %p)
; CHECK-NEXT:  call void @swap_and_leak(ptr %pair)
define void @slots(ptr %p) {
  %pair = alloca [2 x i32]
  call void @swap(ptr %pair)
  call void @swap(ptr %p)
  call void @swap_and_leak(ptr %pair)
  ret void
}

define void @walk(ptr %begin, ptr %end) {
  %from = ptrtoint ptr %begin to i64
  %to = ptrtoint ptr %end to i64
  %size = sub i64 %to, %from
  %short = icmp ult i64 %size, 16
  %empty = icmp eq ptr %begin, %end
  %null = icmp eq ptr %begin, null
  %odd = or i1 %empty, %null
  %skip = xor i1 %short, %odd
  br i1 %skip, label %done, label %busy
busy:
  call void @work(i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)
  br label %done
done:
  ret void
}

; CHECK-LABEL: define void @distances(
; CHECK-NOT:   call void @walk(ptr nonnull %p, ptr %near)
; CHECK:       call void @walk(ptr nonnull %p, ptr %far)
define void @distances(ptr %p) {
  %near = getelementptr inbounds i8, ptr %p, i64 8
  %far = getelementptr inbounds i8, ptr %p, i64 80
  call void @walk(ptr nonnull %p, ptr %near)
  call void @walk(ptr nonnull %p, ptr %far)
  ret void
}

define i64 @hints(i32 %n, ptr %p) {
  %a = mul i32 %n, %n
  %b = mul i32 %a, %n
  %c = icmp sgt i32 %b, 0
  call void @llvm.assume(i1 %c)
  %known = call i1 @llvm.is.constant.i32(i32 %n)
  %same = call ptr @llvm.launder.invariant.group.p0(ptr %p)
  %size = call i64 @llvm.objectsize.i64.p0(ptr %same, i1 false, i1 false, i1 false)
  %first = load i64, ptr %p
  %second = load i64, ptr %p
  %third = load i64, ptr %p
  %fourth = load i64, ptr %p
  %r = select i1 %known, i64 %size, i64 %fourth
  ret i64 %r
}

; Assumptions and repeated loads cost nothing.
; CHECK-LABEL: define i64 @no_code(
; CHECK-NOT:   call i64 @hints
define i64 @no_code(i32 %n, ptr %p) {
  %r = call i64 @hints(i32 %n, ptr %p)
  ret i64 %r
}

define internal void @once() {
  call void @work(i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0)
  ret void
}

; CHECK-NOT:   @once
; CHECK-LABEL: define void @last_call(
; CHECK-NEXT:  call void @work(
define void @last_call() {
  call void @once()
  ret void
}

define i32 @identity(i32 %x) {
  ret i32 %x
}

define i32 @apply(ptr %f, i32 %x) {
  %a = call i32 %f(i32 %x)
  %b = call i32 %f(i32 %a)
  %c = call i32 %f(i32 %b)
  ret i32 %c
}

; CHECK-LABEL: define i32 @becomes_direct(
; CHECK-NEXT:  %b = call i32 @apply(ptr %f, i32 %x)
define i32 @becomes_direct(ptr %f, i32 %x) {
  %a = call i32 @apply(ptr @identity, i32 %x)
  %b = call i32 @apply(ptr %f, i32 %a)
  ret i32 %b
}

define fp128 @quad(fp128 %x) {
  %y = fadd fp128 %x, %x
  %z = fneg fp128 %y
  %w = fmul fp128 %z, %x
  ret fp128 %w
}

define i32 @table(i32 %x) {
  switch i32 %x, label %d [ i32 0, label %a
                            i32 1, label %b
                            i32 2, label %c
                            i32 3, label %e ]
a:
  br label %d
b:
  br label %d
c:
  br label %d
e:
  br label %d
d:
  ret i32 0
}

; CHECK-LABEL: define void @by_target(
; CHECK-NEXT:  call fp128 @quad(
; CHECK-NEXT:  call i32 @table(
define void @by_target(fp128 %x, i32 %n) {
  call fp128 @quad(fp128 %x)
  call i32 @table(i32 %n)
  ret void
}
