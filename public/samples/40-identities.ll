; Algebra that holds, and algebra that doesn't
; Step through the identities that apply. Then
; see why the last division stays, and add the
; flag that lets it go.
; RUN: opt -passes=instsimplify -S %s

define i32 @tangle(i32 %x, i32 %y) {
  %sum = add i32 %x, %y
  %back = sub i32 %sum, %y
  %digit = urem i32 %y, 10
  %fits = icmp ult i32 %digit, 16
  %chosen = select i1 %fits, i32 %back, i32 0
  %twice = mul i32 %chosen, 2
  %half = sdiv i32 %twice, 2
  ret i32 %half
}
