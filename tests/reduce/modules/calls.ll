@labels = constant [2 x ptr] [ptr blockaddress(@jumps, %left), ptr blockaddress(@jumps, %right)]
@counter = thread_local global i32 0

declare swiftcc void @fails(ptr swifterror)
declare i32 @print(ptr, ...)
declare ptr @allocate(i64, i64) allocsize(1)
declare void @wait() convergent
declare void @opaque(target("some.type"), target("spirv.Event"))

define i32 @jumps(i64 %which, i32 %x) {
entry:
  %place = getelementptr inbounds nuw [2 x ptr], ptr @labels, i64 0, i64 %which
  %target = load ptr, ptr %place, !nonnull !0
  indirectbr ptr %target, [label %left, label %right]
left:
  %out = callbr i32 asm "", "=r,r,!i"(i32 %x) to label %right [label %again]
again:
  switch i32 %x, label %right [ i32 1, label %left  i32 2, label %right ]
right:
  %y = phi i32 [ 0, %entry ], [ %out, %left ], [ %x, %again ], [ %x, %again ]
  %z = sdiv exact i32 %y, %x
  ret i32 %z
dead:
  %self = add i32 %self, 1
  br label %dead
}

define i32 @forwards(i64 inreg %which, i32 %x) {
  %sum = add nsw i32 %x, 0
  %result = musttail call i32 @forwarded(i64 inreg %which, i32 %sum)
  ret i32 %result
}

define i32 @forwarded(i64 inreg %which, i32 returned %x) noinline optnone "target-features"="+a,-b" {
  ret i32 %x
}

define void @itself(i32 %n) {
  %half = udiv i32 %n, 2
  call void @itself(i32 %half)
  call void @itself(i8 1, i32 %half)
  %odd = call i64 @itself()
  ret void
}

define i32 @variadic(i32 %n, ...) {
  %twice = shl nuw i32 %n, 1
  ret i32 %twice
}

define float @small(float %x) {
  %root = call nnan float @llvm.sqrt.f32(float %x)
  ret float %root
}

define void @mixed(ptr %p, float %x, target("some.type") %t, target("spirv.Event") %e) {
  %error = alloca swifterror ptr
  %buffer = alloca [8 x i8]
  call void @llvm.lifetime.start.p0(ptr %buffer)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %buffer, ptr %p, i64 8, i1 true)
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 8) ]
  store ptr null, ptr %error
  call swiftcc void @fails(ptr swifterror %error)
  %mine = call ptr @llvm.threadlocal.address.p0(ptr @counter)
  %old = atomicrmw volatile add ptr %mine, i32 1 syncscope("agent") seq_cst
  %swap = cmpxchg ptr %p, i32 %old, i32 7 acq_rel acquire
  %now = load atomic i32, ptr %p acquire, align 4, !range !1
  %zeros = call i32 @llvm.ctlz.i32(i32 %now, i1 true)
  %n = call i32 (i32, ...) @variadic(i32 %zeros, float inreg %x) [ "deopt"(i32 %old), "x"() ]
  %root = call fast float @small(float %x)
  %room = call ptr @allocate(i64 1, i64 16)
  call i32 (ptr, ...) @print(ptr %room, i32 %n, float %root)
  call void @opaque(target("some.type") %t, target("spirv.Event") %e)
  call void @llvm.lifetime.end.p0(ptr %buffer)
  ret void
}

define void @together() convergent {
  %token = call token @llvm.experimental.convergence.entry()
  call void @wait() [ "convergencectrl"(token %token) ]
  ret void
}

!0 = !{}
!1 = !{i32 0, i32 9}
