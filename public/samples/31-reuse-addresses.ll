; Step from one address to the next
; &row[x + 1] is one step on from &row[x], and
; likewise a maximum of three can start from a
; maximum of two.
; RUN: opt -passes=nary-reassociate -S %s

define float @neighbours(ptr %row, i64 %x) {
  %here = getelementptr inbounds float, ptr %row, i64 %x
  %a = load float, ptr %here
  %x.next = add i64 %x, 1
  %right = getelementptr inbounds float, ptr %row, i64 %x.next
  %b = load float, ptr %right
  %sum = fadd float %a, %b
  ret float %sum
}

define i32 @brightest(i32 %r, i32 %g, i32 %b, ptr %purple) {
  %rb = call i32 @llvm.umax.i32(i32 %r, i32 %b)
  store i32 %rb, ptr %purple
  %rg = call i32 @llvm.umax.i32(i32 %r, i32 %g)
  %rgb = call i32 @llvm.umax.i32(i32 %rg, i32 %b)
  ret i32 %rgb
}
