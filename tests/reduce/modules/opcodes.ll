declare void @any()
declare i32 @llvm.unknown(ptr)
define void @calls(ptr %p, ptr addrspace(1) %q, i32 %i, float %f, <2 x ptr> %ps, <2 x i16> %v, i8 %b, { i32, i8 } %s) {
  call void @any()
  call void @any(ptr %p)
  call void @any(i32 %i)
  call void @any(ptr %p, i32 %i)
  call void @any(i32 %i, ptr addrspace(1) %q)
  call void @any(ptr %p, ptr addrspace(1) %q)
  call void @any(i32 %i, i32 %i)
  call void @any(ptr %p, i32 %i, i32 %i)
  call void @any(<2 x ptr> %ps)
  call void @any({ i32, i8 } %s, ptr %p)
  call void %p(ptr %p) [ "tag"(i32 %i) ]
  %a = call i32 @any()
  %b1 = call i64 @any(ptr addrspace(1) %q)
  %c = call ptr @any(ptr %p)
  %d = call i32 @any(ptr %p, ptr %p)
  %e = call i32 @any(ptr %p, i32 %i)
  %f1 = call i32 @any(i32 %i)
  %g = call i32 @any(i32 %i, i32 %i)
  %h = call i32 @any(i32 %i, i32 %i, i32 %i)
  %i1 = call i32 @any(i32 %i, i32 %i, i32 %i, i32 %i)
  %j = call nnan float @any(float %f)
  %k = call nsz float @any(float %f, float %f), !fpmath !0
  %l = call ninf float @any(float %f, float %f, float %f)
  %m = call float @any(i32 %i)
  %n = call <2 x i16> @any(<2 x i16> %v)
  %o = call i8 @any(i8 %b)
  %p1 = call { i32, i8 } @any(ptr %p)
  %q1 = call <2 x i16> @any(<2 x ptr> %ps)
  %r = call nnan float @any()
  %t = call ptr @any()
  %u = call i32 asm "", "=r,r"(i32 %i)
  %w = call <vscale x 2 x i32> @any(ptr %p)
  ret void
}

define void @operators(i32 %i, i32 %j, float %f, <2 x float> %v, ptr %p) {
  %a = add nsw i32 %i, %j
  %b = sub i32 %i, 3
  %c = udiv exact i32 %i, %j
  %d = srem i32 %i, %j
  %e = fdiv fast float %f, %f, !fpmath !0
  %g = frem nnan <2 x float> %v, %v
  %h = add i32 2, 3
  %k = call nsz float @llvm.sqrt.f32(float %f), !fpmath !0
  %l = call nnan float @llvm.minnum.f32(float %f, float %f)
  %m = call <2 x float> @llvm.maximum.v2f32(<2 x float> %v, <2 x float> %v)
  %n = call float @llvm.minimumnum.f32(float %f, float %f)
  %o = call float @llvm.fma.f32(float %f, float %f, float %f)
  %q = call float @llvm.fabs.f32(float %f)
  %r = call i32 @llvm.smax.i32(i32 %i, i32 %j)
  %y = call i32 @llvm.unknown(ptr %p)
  %z = call float @llvm.fmuladd.f32(float %f, float %f, float %f)
  call void @llvm.memset.p0.i32(ptr %p, i8 0, i32 4, i1 true)
  call void @llvm.memmove.p0.p0.i32(ptr %p, ptr %p, i32 4, i1 true)
  call void @llvm.memcpy.inline.p0.p0.i32(ptr %p, ptr %p, i32 4, i1 true)
  ret void
}
!0 = !{float 2.5}
