; Peepholes, and the rule behind each
; Click the rule in a reason to see its line.
; Then read the near misses. Add the flag that
; one asks for, and take away the use in the way.
; RUN: opt -passes=instcombine -S %s

define i32 @slot(i32 %index) {
  %offset = mul i32 %index, 8
  %next = add i32 %offset, 8
  %after = add i32 %next, 16
  %wrapped = urem i32 %after, 512
  ret i32 %wrapped
}

define i1 @is_later(i32 %start, i32 %a, i32 %b) {
  %a.end = add nsw i32 %start, %a
  %b.end = add i32 %start, %b
  %later = icmp sgt i32 %a.end, %b.end
  ret i1 %later
}

define i8 @neither(i8 %a, i8 %b, ptr %log) {
  %not.a = xor i8 %a, -1
  %not.b = xor i8 %b, -1
  store i8 %not.a, ptr %log
  %neither = and i8 %not.a, %not.b
  ret i8 %neither
}
