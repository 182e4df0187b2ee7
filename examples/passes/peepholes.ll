define i32 @slot(i32 %index) {
  %next = add i32 %index, 1
  %after = add i32 %next, 2
  %wrapped = urem i32 %after, 64
  %offset = mul i32 %wrapped, 8
  ret i32 %offset
}

define i32 @there_and_back(i32 %x) {
  %up = shl nuw i32 %x, 4
  %back = lshr i32 %up, 4
  ret i32 %back
}

define i1 @neither(i1 %a, i1 %b) {
  %not.a = xor i1 %a, true
  %not.b = xor i1 %b, true
  %neither = and i1 %not.a, %not.b
  ret i1 %neither
}
