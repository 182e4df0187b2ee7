define i32 @offset(i32 %row, i32 %column) {
  %rows = mul nuw nsw i32 %row, 64
  %columns = mul i32 %column, 12
  %offset = add i32 %rows, %columns
  ret i32 %offset
}

define i8 @top_bit(i8 %x) {
  %top = mul nsw i8 %x, -128
  ret i8 %top
}
