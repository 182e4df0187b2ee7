declare void @plain(ptr)
declare void @wait() convergent nounwind
declare float @strict_callee(float) strictfp

define void @unoptimized() noinline optnone nounwind {
  call void @unoptimized() noinline optnone
  ret void
}

define float @strict(float %x) strictfp nounwind {
  %a = call float @llvm.experimental.constrained.fadd.f32(float %x, float %x, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %b = call float @strict_callee(float %a) strictfp nounwind
  ret float %b
}

define void @strict_alone() strictfp {
  ret void
}

define void @together() convergent nounwind {
  %token = call token @llvm.experimental.convergence.entry()
  call void @wait() convergent [ "convergencectrl"(token %token) ]
  ret void
}

define void @apart() convergent {
  call void @also_apart() convergent
  ret void
}

declare void @also_apart() convergent
declare i32 @llvm.ctlz.i32(i32, i1 immarg) cold "extra"="1"
declare i32 @llvm.not.known(i32 immarg, ptr noundef) nounwind

define noundef i32 @intrinsics(i32 noundef %x, ptr %p) "target-features"="+a,-b,+c" {
  %n = call noundef i32 @llvm.ctlz.i32(i32 noundef %x, i1 true) nounwind
  %m = call i32 @llvm.not.known(i32 3, ptr %p)
  call void asm "", "=*m"(ptr elementtype(i32) %p)
  ret i32 %n
}

define void @no_features() "target-features"="" { ret void }
define void @one_feature() "target-features"="+a" { ret void }
define void @table() unnamed_addr jumptable { ret void }
declare ptr @allocate(i64 allocalign, i64) allockind("alloc,aligned") allocsize(1) "alloc-family"="mine"
declare void @writes(ptr writable dereferenceable(4), ptr swifterror) memory(argmem: write)
