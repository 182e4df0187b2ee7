define i32 @at_least_ten(i32 %x, i32 %y, i32 %z) {
  %first = call i32 @llvm.smax.i32(i32 %x, i32 10)
  %second = call i32 @llvm.smax.i32(i32 %first, i32 %y)
  %third = call i32 @llvm.smax.i32(i32 %second, i32 %z)
  ret i32 %third
}
