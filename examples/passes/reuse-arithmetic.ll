define i32 @twice(i1 %c, i32 %x, i32 %y) {
entry:
  %sum = add nsw i32 %x, %y
  br i1 %c, label %then, label %join

then:
  %again = add i32 %x, %y
  %product = mul i32 %again, %x
  br label %join

join:
  %chosen = phi i32 [ %product, %then ], [ %sum, %entry ]
  %other = mul i32 %sum, %x
  %result = sub i32 %chosen, %other
  ret i32 %result
}
