; Peel the first iteration
; Only the first item has no comma before it.
; Once that iteration stands before the loop,
; the test inside always goes the same way.
; RUN: opt -passes=loop-unroll,simplifycfg -S %s

declare void @comma()
declare void @item(i32)

define void @list(i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %print ]
  %first = icmp eq i32 %i, 0
  br i1 %first, label %print, label %separate

separate:
  call void @comma()
  br label %print

print:
  call void @item(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}
