; Known on one path
; After %reset the score is known, so only the
; other path needs to load it. A phi joins the
; two.
; RUN: opt -passes=gvn -S %s

define i32 @next(i1 %restart, ptr %score) {
entry:
  br i1 %restart, label %reset, label %play
reset:
  store i32 0, ptr %score
  br label %play
play:
  %old = load i32, ptr %score
  %new = add i32 %old, 10
  ret i32 %new
}
