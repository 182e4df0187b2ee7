define i32 @area(i32 %width, i32 %height) {
  %w = add i32 %width, 0
  %h = mul i32 %height, 1
  %area = mul i32 %w, %h
  %result = add i32 0, %area
  ret i32 %result
}
