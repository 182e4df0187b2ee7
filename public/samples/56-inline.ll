; Inline, then fold
; Once the body of @square is in its caller,
; sccp can work out the result.
; RUN: opt -passes='always-inline,function(sccp)' -S %s

define internal i32 @square(i32 %n) alwaysinline {
entry:
  %product = mul i32 %n, %n
  ret i32 %product
}

define i32 @area(i32 %side) {
entry:
  %inner = call i32 @square(i32 %side)
  %border = call i32 @square(i32 4)
  %total = add i32 %inner, %border
  ret i32 %total
}
