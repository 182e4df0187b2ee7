%pair = type { i32, i1 }

declare void @llvm.lifetime.start.p0i8(i64 immarg, i8* nocapture)
declare void @llvm.lifetime.end.p0(i64, ptr)
declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i32, i1)
declare void @llvm.memset.p0i8.i32(i8*, i8, i32, i32, i1)
declare <2 x i32> @llvm.masked.load.v2i32.p0(ptr, i32, <2 x i1>, <2 x i32>)
declare void @llvm.masked.scatter.v2i32.v2p0(<2 x i32>, <2 x ptr>, i32, <2 x i1>)
declare i64 @llvm.objectsize.i64.p0i8(i8*, i1)
declare i32 @llvm.ctlz.i32(i32)
declare i32 @llvm.experimental.vector.reduce.add.v2i32(<2 x i32>)
declare <2 x i32> @llvm.experimental.vector.splice.v2i32(<2 x i32>, <2 x i32>, i32)
declare i32 @llvm.flt.rounds()
declare ptr @llvm.invariant.group.barrier(ptr)
declare ptr @llvm.ptr.annotation.p0(ptr, ptr, ptr, i32)
declare %pair @llvm.sadd.with.overflow.i32(i32, i32)
declare void @llvm.stackprotectorcheck(ptr)
declare <2 x i8> @llvm.scmp.v2i8.v2i32(<2 x i32>, <2 x i32>)

define void @lifetimes(i8* %outside) {
  %slot = alloca i32
  %bytes = bitcast i32* %slot to i8*
  call void @llvm.lifetime.start.p0i8(i64 4, i8* %bytes) nounwind
  call void @llvm.lifetime.start.p0i8(i64 4, i8* %outside)
  call void @llvm.lifetime.end.p0(i64 4, ptr %slot)
  call void @llvm.stackprotectorcheck(ptr %slot)
  ret void
}

define void @alignments(i8* %p, i8* %q, <2 x ptr> %many, <2 x i1> %mask) {
  tail call void @llvm.memcpy.p0i8.p0i8.i64(i8* nonnull %p, i8* %q, i64 16, i32 8, i1 false)
  call void @llvm.memset.p0i8.i32(i8* %p, i8 0, i32 16, i32 0, i1 true)
  %v = tail call <2 x i32> @llvm.masked.load.v2i32.p0(ptr %p, i32 16, <2 x i1> %mask, <2 x i32> poison), !note !{}
  call void @llvm.masked.scatter.v2i32.v2p0(<2 x i32> %v, <2 x ptr> %many, i32 0, <2 x i1> %mask)
  ret void
}

define %pair @others(ptr %p, i32 %x, <2 x i32> %v) {
  %size = tail call i64 @llvm.objectsize.i64.p0i8(i8* %p, i1 true)
  %zeros = call i32 @llvm.ctlz.i32(i32 %x)
  %sum = tail call i32 @llvm.experimental.vector.reduce.add.v2i32(<2 x i32> %v)
  %spliced = call <2 x i32> @llvm.experimental.vector.splice.v2i32(<2 x i32> %v, <2 x i32> %v, i32 -1)
  %mode = call i32 @llvm.flt.rounds()
  %fresh = call ptr @llvm.invariant.group.barrier(ptr %p)
  %noted = call ptr @llvm.ptr.annotation.p0(ptr %p, ptr null, ptr null, i32 1)
  %both = call %pair @llvm.sadd.with.overflow.i32(i32 %x, i32 %sum)
  %undeclared = call i16 @llvm.cttz.i16(i16 1)
  ret %pair %both
}
