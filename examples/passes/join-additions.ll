define i32 @next_week(i32 %day) {
  %tomorrow = add nsw i32 %day, 1
  %next.week = add nsw i32 %tomorrow, 6
  ret i32 %next.week
}
