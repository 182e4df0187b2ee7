define i32 @words(i32 %bytes) {
  %words = udiv i32 %bytes, 4
  ret i32 %words
}

define i32 @average(i8 %a, i8 %b) {
  %wide.a = zext i8 %a to i32
  %wide.b = zext i8 %b to i32
  %sum = add i32 %wide.a, %wide.b
  %average = sdiv i32 %sum, 2
  ret i32 %average
}
