/** `shl`. After a shift to the right, it leaves one shift at most, and a mask for the bits that were lost. */
import { rules } from '../combine';

export const SHIFT_LEFT_BY_CONSTANT = rules(`
  {zext(x)} << C = zext(x << trunc(C to x))    if C <u width(x) and x << trunc(C to x) is nuw

  for $shr in >>u >>s:
    (x $shr C) << C = x & (-1 << C)
    (x $shr[exact] C1) << C2 = x $shr[exact] (C1 - C2)    if C1 >u C2 and C1 <u width(x)
    {x $shr C1} << C2 = (x $shr[exact?] (C1 - C2)) & (-1 << C2)    if C1 >u C2 and C1 <u width(x)
  (x >>u[exact] C1) << C2 = x <<[nuw if either it has nuw or it has nsw and C1 != 0, nsw?] (C2 - C1)    if C1 <u C2
  (x >>s[exact] C1) << C2 = x <<[nuw?, nsw?] (C2 - C1)    if C1 <u C2
  {x >>u C1} << C2 = (x <<[nuw if either it has nuw or it has nsw and C1 != 0, nsw?] (C2 - C1)) & (-1 << C2)
    if C1 <u C2
  {x >>s C1} << C2 = (x <<[nuw?, nsw?] (C2 - C1)) & (-1 << C2)    if C1 <u C2

  for $shr in >>u >>s:
    {trunc({x $shr C1})} << C2 = trunc(x $shr (C1 - zext(C2))) & (-1 << C2)    if C1 >u zext(C2 to x)
    {trunc({x $shr C1})} << C2 = trunc(x << (zext(C2) - C1)) & (-1 << C2)      if C1 <=u zext(C2 to x)

  // The other operand makes the journey instead.
  for $shr in >>u >>s:
    {y |[disjoint] {{x $shr C} & D}} << C = (x & (D << C)) |[disjoint] t    where t = y << C
  for $op in + & | ^:
    for $shr in >>u >>s:
      {y $op[in order] {x $shr C}} << C = (x $op (y << C)) & (-1 << C)
      {y $op[in order] {{x $shr C} & D}} << C = (x & (D << C)) $op t    where t = y << C
  for $op in + & | ^ -:
    for $shr in >>u >>s:
      {{x $shr C} $op[in order] y} << C = (x $op (y << C)) & (-1 << C)
      {{{x $shr C} & D} $op[in order] y} << C = (x & (D << C)) $op t    where t = y << C

  {C1 - x} << C2 = (C1 << C2) - (x << C2)
`);

export const SHIFT_LEFT = rules(`
  for $shr in >>u >>s:
    {x $shr n} << n = (-1 << n) & x
  (-1 >>u n) << n = -1 << n

  (x * K1) << K2 = x * (K1 << K2)
  zext(b) << K = b ? (1 << K) : 0    if b is a boolean

  1 << (C - n) = MIN >>u n    if C is the longest shift
  1 << {cttz(x)} = -x & x    if x is never undef
`);
