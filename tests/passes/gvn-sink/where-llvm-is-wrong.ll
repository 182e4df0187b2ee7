; IRLAB-ONLY: LLVM 22 merges both pairs of calls, which gives invalid IR and wrong code
; RUN: opt -passes=gvn-sink -S %s 2>%t.remarks | FileCheck %s
; RUN: FileCheck %s --check-prefix=REMARK --input-file=%t.remarks

@north = thread_local global i64 0
@south = thread_local global i64 0
declare void @barrier() convergent

; CHECK-LABEL: @thread_locals(
; CHECK: address.p0(ptr @north)
; CHECK: address.p0(ptr @south)
; REMARK: cannot be a phi; LLVM 22 makes one
define void @thread_locals(i1 %c, ptr %p, ptr %q, i64 %n) {
entry:
  br i1 %c, label %left, label %right
left:
  %l = call ptr @llvm.threadlocal.address.p0(ptr @north)
  store i64 %n, ptr %l
  br label %join
right:
  %r = call ptr @llvm.threadlocal.address.p0(ptr @south)
  store i64 %n, ptr %r
  br label %join
join:
  ret void
}

; CHECK-LABEL: @barriers(
; CHECK-COUNT-2: call void @barrier()
; REMARK: is convergent
define void @barriers(i1 %c, ptr %p, ptr %q, i64 %n) {
entry:
  br i1 %c, label %left, label %right
left:
  call void @barrier()
  br label %join
right:
  call void @barrier()
  br label %join
join:
  ret void
}
