; Take a struct apart
; mem2reg can do nothing with %p or %q, which are
; used by their fields. See sroa cut them up, and
; the memcpy between them disappear.
; RUN: opt -passes=sroa -S %s

target datalayout = "e-i64:64-n8:16:32:64"

%struct.point = type { i32, i32 }

define i32 @width(i32 noundef %left, i32 noundef %right) {
entry:
  %left.addr = alloca i32, align 4
  %right.addr = alloca i32, align 4
  %p = alloca %struct.point, align 4
  %q = alloca %struct.point, align 4
  store i32 %left, ptr %left.addr, align 4
  store i32 %right, ptr %right.addr, align 4
  %x = getelementptr inbounds nuw %struct.point, ptr %p, i32 0, i32 0
  %0 = load i32, ptr %left.addr, align 4
  store i32 %0, ptr %x, align 4
  %y = getelementptr inbounds nuw %struct.point, ptr %p, i32 0, i32 1
  %1 = load i32, ptr %right.addr, align 4
  store i32 %1, ptr %y, align 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %q, ptr align 4 %p, i64 8, i1 false)
  %y1 = getelementptr inbounds nuw %struct.point, ptr %q, i32 0, i32 1
  %2 = load i32, ptr %y1, align 4
  %x2 = getelementptr inbounds nuw %struct.point, ptr %q, i32 0, i32 0
  %3 = load i32, ptr %x2, align 4
  %sub = sub nsw i32 %2, %3
  ret i32 %sub
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
