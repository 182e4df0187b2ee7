; nary-reassociate divides by the size of an empty array.
declare void @use(ptr)
define void @empty(ptr %p, i64 %i, i64 %j) {
  %a = getelementptr { [3 x i64], [0 x i8] }, ptr %p, i64 %i, i32 1
  call void @use(ptr %a)
  %sum = add i64 %i, %j
  %b = getelementptr { [3 x i64], [0 x i8] }, ptr %p, i64 %sum, i32 1
  call void @use(ptr %b)
  ret void
}
