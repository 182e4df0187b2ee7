; Hoist common code
; Both branches start with the same load and
; add. The copy that moves up keeps only the
; flags that both had.
; RUN: opt -passes='simplifycfg<hoist-common-insts>' -S %s

declare void @accept(i32)
declare void @reject(i32)

define void @next_ticket(i1 %valid, ptr %counter) {
entry:
  br i1 %valid, label %good, label %bad

good:
  %last.g = load i32, ptr %counter
  %next.g = add nuw nsw i32 %last.g, 1
  call void @accept(i32 %next.g)
  ret void

bad:
  %last.b = load i32, ptr %counter
  %next.b = add nsw i32 %last.b, 1
  call void @reject(i32 %next.b)
  ret void
}
