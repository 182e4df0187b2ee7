@sink = global ptr @taken

define noundef signext i32 @ignored(ptr %p, i32 returned %n) {
  %f = load float, ptr %p
  %w = add i32 %n, 3
  store float %f, ptr %p
  ret i32 %n
}

define i32 @heeded(ptr %p, i32 %n) {
  %f = load float, ptr %p
  %w = add i32 %n, 3
  store float %f, ptr %p
  ret i32 0
}

define i32 @taken(ptr %p) {
  %f = load float, ptr %p
  store float %f, ptr %p
  ret i32 0
}

define void @passed(ptr %p) {
  %f = load <2 x i8>, ptr %p
  store <2 x i8> %f, ptr %p
  ret void
}

define void @miscalled(ptr %p) {
  %f = load i64, ptr %p
  ret void
}

define nonnull ptr @arms(i1 %c, ptr %p) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = load i32, ptr %p
  %q = getelementptr i8, ptr %p, i32 %a
  br label %join
right:
  br i1 %c, label %join, label %out
join:
  %m = phi i32 [ %a, %left ], [ 0, %right ]
  %n = phi i8 [ 1, %left ], [ 2, %right ]
  store i32 %m, ptr %p
  ret ptr %p
out:
  ret ptr @sink
}

define void @loops(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 9
  br i1 %more, label %loop, label %done
done:
  store i32 %next, ptr %p
  ret void
}

define void @callers(ptr %p) {
  %a = tail call noundef signext i32 @ignored(ptr nonnull %p, i32 returned 1) nounwind, !range !0, !note !0
  %b = call i32 @heeded(ptr %p, i32 2)
  store i32 %b, ptr %p
  call fastcc void @passed(ptr @taken) [ "tag"(i32 %b) ]
  %c = call i8 @miscalled(i32 1)
  call void @miscalled(ptr %p, ptr %p)
  %d = call ptr @arms(i1 true, ptr %p)
  ret void
}
!0 = !{i32 0, i32 5}
