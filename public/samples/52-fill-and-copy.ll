; Loops that are memset and memcpy
; The first store fills an array with zeros. The
; second copies one, which is only a memcpy since
; %to is noalias: delete that word, and read why
; that store then stays.
; RUN: opt -passes='loop(loop-idiom,loop-deletion)' -S %s

define void @prepare(ptr noalias %to, ptr %from, i64 %n) {
entry:
  %marks = alloca [64 x i32]
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %mark = getelementptr inbounds i32, ptr %marks, i64 %i
  store i32 0, ptr %mark
  %source = getelementptr inbounds i32, ptr %from, i64 %i
  %target = getelementptr inbounds i32, ptr %to, i64 %i
  %item = load i32, ptr %source
  store i32 %item, ptr %target
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  call void @use(ptr %marks)
  ret void
}

declare void @use(ptr)
