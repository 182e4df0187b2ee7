; Stores that nobody reads
; The store of 0 is overwritten on both paths, so
; it goes. The store of 1 stays: the reasons say
; what may read it. Make %log noalias, and it goes
; too.
; RUN: opt -passes=dse -S %s

define i32 @classify(ptr %state, ptr %log, i1 %ok) {
entry:
  store i32 0, ptr %state
  br i1 %ok, label %good, label %bad

good:
  store i32 1, ptr %state
  %last = load i32, ptr %log
  store i32 2, ptr %state
  ret i32 %last

bad:
  store i32 -1, ptr %state
  ret i32 0
}
