; Sinking from some predecessors
; Only two of the three cases end alike. Look
; for the new block that gvn-sink gives them.
; RUN: opt -passes=gvn-sink -S %s

declare void @log(i32)

define void @record(i32 %kind, i32 %size, ptr %total) {
entry:
  switch i32 %kind, label %unknown [
    i32 0, label %bytes
    i32 1, label %words
  ]

bytes:
  %old.b = load i32, ptr %total
  %new.b = add i32 %old.b, %size
  store i32 %new.b, ptr %total
  call void @log(i32 %new.b)
  br label %done

words:
  %scaled = shl i32 %size, 2
  %old.w = load i32, ptr %total
  %new.w = add i32 %old.w, %scaled
  store i32 %new.w, ptr %total
  call void @log(i32 %new.w)
  br label %done

unknown:
  br label %done

done:
  ret void
}
