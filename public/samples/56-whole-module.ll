; Constants across calls
; Every call passes the same %base, so ipsccp folds it. Then the parameter is dead,
; and so is the function that only the other branch called.
; RUN: opt -passes=ipsccp,deadargelim,globaldce -S %s

define internal i32 @slow_digit(i32 %n, i32 %base) {
entry:
  %digit = urem i32 %n, %base
  ret i32 %digit
}

define internal i32 @last_digit(i32 %n, i32 %base) {
entry:
  %is_hex = icmp eq i32 %base, 16
  br i1 %is_hex, label %mask, label %divide
mask:
  %low = and i32 %n, 15
  ret i32 %low
divide:
  %digit = call i32 @slow_digit(i32 %n, i32 %base)
  ret i32 %digit
}

define i32 @checksum(i32 %a, i32 %b) {
entry:
  %x = call i32 @last_digit(i32 %a, i32 16)
  %y = call i32 @last_digit(i32 %b, i32 16)
  %sum = add i32 %x, %y
  ret i32 %sum
}
