; Reuse a partial sum
; The second total holds the first one, in
; another order. See which add goes, and why an
; nsw has to go with it.
; RUN: opt -passes=nary-reassociate -S %s

declare void @show(i32)

define i32 @invoice(i32 %price, i32 %shipping, i32 %tax) {
  %with.tax = add nsw i32 %price, %tax
  call void @show(i32 %with.tax)
  %shipped = add i32 %price, %shipping
  %total = add i32 %shipped, %tax
  ret i32 %total
}
