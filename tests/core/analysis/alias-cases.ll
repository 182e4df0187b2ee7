; Each function holds accesses and calls on which one rule of alias analysis decides.
target triple = "x86_64-unknown-linux-gnu"

@table = constant [4 x i32] zeroinitializer
@small = global i8 0
@counter = global i32 0

declare void @opaque()
declare void @keep(ptr)
declare void @look(ptr captures(address, read_provenance))
declare void @fill(ptr writeonly captures(none), ptr readonly captures(none)) memory(argmem: readwrite)
declare ptr @inside(ptr captures(ret: address, provenance))
declare i32 @peek() memory(read)
declare double @log(double) memory(errnomem: write)
declare i32 @memcmp(ptr captures(none), ptr captures(none), i64) memory(argmem: read)
declare noalias ptr @_Znwm(i64)
declare noalias ptr @malloc(i64) allocsize(0) memory(inaccessiblemem: readwrite)

define void @offsets(ptr %p, i64 %i, i32 %j, i64 %k) {
  %whole = load i64, ptr %p
  %second = getelementptr i8, ptr %p, i64 2
  store i16 0, ptr %second
  %x = getelementptr inbounds { i32, i32, i32 }, ptr %p, i64 %i, i32 0
  store i32 0, ptr %x
  %y = getelementptr inbounds { i32, i32, i32 }, ptr %p, i64 %k, i32 1
  store i32 0, ptr %y
  %low = and i64 %i, 1
  %bounded = getelementptr i32, ptr %p, i64 %low
  store i32 0, ptr %bounded
  %row = getelementptr nuw i8, ptr %p, i64 %k
  %past = getelementptr nuw i8, ptr %row, i64 8
  store i32 0, ptr %past
  %next = add i32 %j, 1
  %wide = zext i32 %j to i64
  %wide.next = zext i32 %next to i64
  %this = getelementptr i32, ptr %p, i64 %wide
  %that = getelementptr i32, ptr %p, i64 %wide.next
  store i32 0, ptr %this
  store i32 0, ptr %that
  ret void
}

define void @objects(ptr %p, ptr noalias readonly %only, ptr dereferenceable(8) %big, i64 %i) {
  %pair = alloca [2 x i32]
  %heap = call ptr @malloc(i64 2)
  call void @keep(ptr %heap)
  %loaded = load ptr, ptr %p
  store i32 0, ptr %loaded
  store i8 0, ptr %heap
  store i8 0, ptr %big
  store i8 0, ptr @small
  store i32 0, ptr @counter
  %beyond = getelementptr inbounds i8, ptr %big, i64 4
  store i8 0, ptr %beyond
  store i64 0, ptr %pair
  %part = getelementptr i8, ptr %pair, i64 %i
  store i8 0, ptr %part
  %a = load i32, ptr @table
  %b = load i32, ptr %only
  call void @opaque()
  ret void
}

define void @choices(i1 %c, ptr noalias %p, ptr noalias %q, ptr noalias %r) {
entry:
  %one = select i1 %c, ptr %p, ptr %q
  %other = select i1 %c, ptr %q, ptr %p
  store i8 0, ptr %one
  store i8 0, ptr %other
  br label %loop
loop:
  %from = phi ptr [ %p, %entry ], [ %to, %loop ]
  %to = phi ptr [ %q, %entry ], [ %from, %loop ]
  %walk = phi ptr [ %r, %entry ], [ %step, %loop ]
  %ahead = phi ptr [ %r, %entry ], [ %leap, %loop ]
  %step = getelementptr i8, ptr %walk, i64 1
  %leap = getelementptr i8, ptr %ahead, i64 2
  %x = load i8, ptr %from
  store i8 %x, ptr %to
  store i8 %x, ptr %walk
  store i8 %x, ptr %ahead
  store i8 %x, ptr %step
  store i8 %x, ptr %p
  br i1 %c, label %loop, label %exit
exit:
  ret void
}

define void @calls(ptr %p, ptr %q, i64 %n) {
  %hidden = alloca i64
  %shown = alloca i64
  %kept = alloca i64
  %passed = alloca i64
  call void @llvm.lifetime.start.p0(ptr %hidden)
  store i32 0, ptr %hidden
  store i32 0, ptr %shown
  store i32 0, ptr %kept
  store i32 0, ptr %passed
  store i32 0, ptr %p
  store i64 0, ptr %q
  %tail = getelementptr i8, ptr %p, i64 4
  store i32 0, ptr %tail
  call void @look(ptr %shown)
  call void @keep(ptr %kept)
  call void @keep(ptr %hidden) memory(read)
  tail call void @opaque()
  call void @opaque() [ "deopt"(ptr %hidden) ]
  call void @fill(ptr %hidden, ptr %shown)
  %back = call ptr @inside(ptr %passed)
  store i32 0, ptr %back
  %seen = call i32 @peek()
  %e = call double @log(double 0.0)
  %same = call i32 @memcmp(ptr %p, ptr %hidden, i64 4)
  %new = call ptr @_Znwm(i64 8)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %hidden, i64 4, i1 false)
  call void @llvm.memset.p0.i64(ptr %tail, i8 0, i64 %n, i1 false)
  call void @llvm.masked.store.v2i16.p0(<2 x i16> zeroinitializer, ptr %p, <2 x i1> <i1 true, i1 false>)
  %frozen = call ptr @llvm.invariant.start.p0(i64 4, ptr %p)
  ret void
}

define void @tags(ptr %p, ptr %q, ptr %r, ptr %s) {
  call void @llvm.assume(i1 true) [ "separate_storage"(ptr %r, ptr %s) ]
  %int = load i32, ptr %p, !tbaa !4
  %scoped = load i32, ptr %p, !alias.scope !10
  store float 0.0, ptr %q, !tbaa !5
  store i32 0, ptr %q, !tbaa !7, !noalias !10
  store i32 0, ptr %r, !tbaa !8
  store i8 0, ptr %s, !tbaa !9
  call void @opaque(), !noalias !10
  call void @opaque(), !alias.scope !10
  ret void
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!2, !2, i64 0}
!5 = !{!3, !3, i64 0}
!6 = !{!"point", !2, i64 0, !2, i64 4}
!7 = !{!6, !2, i64 0}
!8 = !{!6, !2, i64 4}
!9 = !{!1, !1, i64 0}
!10 = !{!11}
!11 = distinct !{!11, !12}
!12 = distinct !{!12}
