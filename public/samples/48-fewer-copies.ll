; Copies through a temporary
; @make can fill %result itself, four stores are
; one memset, and a copy of a copy reads the
; original. That leaves dse a dead copy to delete.
; RUN: opt -passes=memcpyopt,dse -S %s

declare void @make(ptr captures(none)) nounwind
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @return_struct(ptr noalias writable sret([64 x i8]) %result) {
  %tmp = alloca [64 x i8]
  call void @make(ptr %tmp)
  call void @llvm.memcpy.p0.p0.i64(ptr %result, ptr %tmp, i64 64, i1 false)
  ret void
}

define void @assign(ptr noalias %to, ptr %from, ptr %counts) {
  %tmp = alloca [64 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %tmp, ptr %from, i64 64, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %tmp, i64 64, i1 false)
  %second = getelementptr i32, ptr %counts, i64 1
  %third = getelementptr i32, ptr %counts, i64 2
  %fourth = getelementptr i32, ptr %counts, i64 3
  store i32 0, ptr %counts
  store i32 0, ptr %second
  store i32 0, ptr %third
  store i32 0, ptr %fourth
  ret void
}
