; What a branch says of a value
; Past the first test %n is below 100, so the
; second is always true and the division fits
; in a byte. Hover over %n to see its range.
; RUN: opt -passes=correlated-propagation -S %s

define i32 @tens(i32 %n) {
entry:
  %small = icmp ult i32 %n, 100
  br i1 %small, label %digits, label %other
digits:
  %positive = icmp sge i32 %n, 0
  %tens = sdiv i32 %n, 10
  %result = select i1 %positive, i32 %tens, i32 0
  ret i32 %result
other:
  ret i32 -1
}
