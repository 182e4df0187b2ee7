; Why was this not inlined?
; One call of @report is inlined, and one is not.
; Open the Account of each under the diff,
; then look at the call graph.
; RUN: opt -passes='cgscc(inline,function-attrs)' -S %s

declare void @log(i32, i32) nounwind

define void @report(i32 %level, ptr %count) {
entry:
  %old = load i32, ptr %count
  %new = add i32 %old, 1
  store i32 %new, ptr %count
  %quiet = icmp eq i32 %level, 0
  br i1 %quiet, label %done, label %loud

loud:
  call void @log(i32 1, i32 %level)
  call void @log(i32 2, i32 %old)
  call void @log(i32 3, i32 %new)
  br label %done

done:
  ret void
}

define void @work(i32 %level, ptr %count) optsize {
entry:
  call void @report(i32 0, ptr %count)
  call void @report(i32 %level, ptr %count)
  ret void
}
