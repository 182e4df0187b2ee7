; RUN: opt -passes=always-inline -S %s | FileCheck %s
; The callee's stack frame, and what its parameters promise, become a part of the caller.

declare void @use(ptr)
declare i32 @onward(i32)

define internal void @spoil(ptr byval([4 x i32]) align 4 %copy, i32 %size) alwaysinline {
  %fixed = alloca i32
  %grown = alloca i8, i32 %size
  store i32 0, ptr %copy
  call void @use(ptr %fixed)
  call void @use(ptr %grown)
  ret void
}

; CHECK-LABEL: define void @keeps_its_array(
; CHECK-NEXT: %fixed.i = alloca i32
; CHECK-NEXT: %array1 = alloca [4 x i32]
; CHECK-NEXT: %savedstack = call ptr @llvm.stacksave.p0()
; CHECK-NEXT: call void @llvm.lifetime.start.p0(ptr %array1)
; CHECK-NEXT: call void @llvm.lifetime.start.p0(ptr %fixed.i)
; CHECK-NEXT: call void @llvm.memcpy{{.*}} %array1, ptr align 4 %array, i64 16, i1 false)
; CHECK-NEXT: %grown.i = alloca i8, i32 %n
; CHECK-NEXT: store i32 0, ptr %array1
; CHECK:      call void @llvm.lifetime.end.p0(ptr %fixed.i)
; CHECK-NEXT: call void @llvm.stackrestore.p0(ptr %savedstack)
define void @keeps_its_array(ptr %array, i32 %n) {
  call void @spoil(ptr byval([4 x i32]) align 4 %array, i32 %n)
  ret void
}

define internal i32 @relay(i32 %x) alwaysinline {
  %r = musttail call i32 @onward(i32 %x)
  ret i32 %r
}

; CHECK-LABEL: define i32 @stays_last(
; CHECK-NEXT: %r.i = musttail call i32 @onward(i32 %x)
; CHECK-NEXT: ret i32 %r.i
define i32 @stays_last(i32 %x) {
  %r = musttail call i32 @relay(i32 %x)
  ret i32 %r
}

; CHECK-LABEL: define i32 @no_longer_last(
; CHECK-NEXT: %r.i = call i32 @onward(i32 %x)
define i32 @no_longer_last(i32 %x) {
  %r = call i32 @relay(i32 %x)
  %more = add i32 %r, 1
  ret i32 %more
}

define internal void @move(ptr noalias %to, ptr %from, i1 %twice) alwaysinline {
entry:
  %v = load i32, ptr %from
  br i1 %twice, label %again, label %done
again:
  call void @use(ptr %to)
  br label %done
done:
  store i32 %v, ptr %to
  ret void
}

; CHECK-LABEL: define void @apart(
; CHECK-NEXT: call void @llvm.experimental.noalias.scope.decl(metadata [[TO:![0-9]+]])
; CHECK-NEXT: %v.i = load i32, ptr %b, align 4, !noalias [[TO]]
; CHECK-NEXT: store i32 %v.i, ptr %a, align 4, !alias.scope [[TO]]
; CHECK-NEXT: ret void
define void @apart(ptr %a, ptr %b) {
  call void @move(ptr %a, ptr %b, i1 false)
  ret void
}
