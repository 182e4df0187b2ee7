; Bring the constants together
; No two constants meet in one instruction,
; until the sum is regrouped. The two products
; turn out to share a factor, too.
; RUN: opt -passes=reassociate -S %s

define i32 @fence(i32 %price, i32 %width, i32 %depth) {
  %front = mul i32 %price, %width
  %with.gate = add i32 %front, 40
  %side = mul i32 %depth, %price
  %both = add i32 %with.gate, %side
  %total = add i32 %both, 2
  ret i32 %total
}
