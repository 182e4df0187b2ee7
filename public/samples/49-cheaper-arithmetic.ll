; Cheaper arithmetic
; The remainder comes from the quotient, the floats
; only ever hold small whole numbers, and the unused
; sqrt matters only when it may set errno.
; RUN: opt -passes=div-rem-pairs,float2int,libcalls-shrinkwrap -S %s

declare double @sqrt(double noundef)

define i32 @cheaper(i32 noundef %x, i32 noundef %y, i8 %level, double %area) {
entry:
  %quotient = udiv i32 %x, %y
  %remainder = urem i32 %x, %y
  %real = uitofp i8 %level to float
  %tripled = fmul float %real, 3.0
  %scale = fptoui float %tripled to i32
  %side = call double @sqrt(double %area)
  %scaled = mul i32 %quotient, %scale
  %result = add i32 %scaled, %remainder
  ret i32 %result
}
