/** `lshr` and `ashr`: undoing a shift to the left or a product, and shifting before an extension. */
import { rules } from '../combine';

export const LOGICAL_SHIFT_RIGHT = rules(`
  // The operand that was shifted left comes back whole.
  {(x <<[nuw] n) -[nuw] y} >>u[exact] n = x -[nuw, nsw if (x << n) - y has nsw] (y >>u[exact] n)
  {x -[nuw] (y <<[nuw] n)} >>u[exact] n = (x >>u[exact] n) -[nuw, nsw if x - (y << n) has nsw] y
  {t@((x <<[nuw] n) +[nuw] y)} >>u n = (y >>u[exact?] n) +[nuw, nsw if t has nsw] x
  {(x <<[nuw] n) & y} >>u n = (y >>u n) & x
  {(x <<[nuw] n) | y} >>u n = (y >>u[exact?] n) |[disjoint?] x
  {(x <<[nuw] n) ^ y} >>u n = (y >>u[exact?] n) ^ x

  // The carry of two bits.
  (x +[in order] y) >>u 1 = x & y    if x <=u 1 and y <=u 1

  // A count reaches the width for one value alone.
  for $count in ctlz cttz:
    $count(x) >>u C = zext(x == 0)    if (1 << C) == width(x)
  ctpop(x) >>u C = zext(x == -1)        if (1 << C) == width(x)

  (x <<[nuw] C1) >>u C2 = x >>u[exact?] (C2 - C1)    if C1 <u C2
  {x << C1} >>u C2 = (x >>u[exact?] (C2 - C1)) & (-1 >>u C2)    if C1 <u C2
  (x <<[nuw] C1) >>u C2 = x <<[nuw, nsw if C2 != 0] (C1 - C2)    if C1 >u C2 and C1 <u width(x)
  {x << C1} >>u C2 = (x << (C1 - C2)) & (-1 >>u C2)    if C1 >u C2 and C1 <u width(x)
  (x << C) >>u C = x & (-1 >>u C)
  {{x << C} + y} >>u C = ((y >>u C) + x) & (-1 >>u C)

  {zext(x)} >>u C = zext(x >>u trunc(C to x))    if C <u width(x) and it is as good at the width of x
  sext(b) >>u C = b ? (-1 >>u C) : 0    if b is a boolean
  {sext(x)} >>u C = zext(x >>u (width(x) - 1))
    if C is the longest shift and it is as good at the width of x
  {sext(x)} >>u C = zext(x >>s trunc(umin(C, width(x) - 1) to x))
    if C == (width(C) - width(x)) and it is as good at the width of x

  {trunc(t@(x >>u C1))} >>u C2 = trunc(x >>u (C1 + zext(C2))) & (-1 >>u C2)
    if either t has one use or C1 >=u (width(x) - width(C2))
    and C1 <u width(x) and C2 <u width(C2) and (C1 + zext(C2)) <u width(x)

  // x * (2^n + 1) is (x << n) + x.
  (x *[nuw] D) >>u C = x    if D == ((1 << C) + 1) and (C + C) == width(x) and C >u 1
  {x *[nuw] D} >>u C = x +[nuw, nsw?] (x >>u[exact?] C)    if D == ((1 << C) + 1) and C != 0 and x is never undef
  {x *[nuw] D} >>u C = x *[nuw, nsw] (D >>u C)             if D >>u C is exact and C != 0
  {x *[nsw] D} >>u C = x +[nsw] (x >>u[exact?] C)          if D == ((1 << C) + 1) and C != 0 and x is never undef

  // The bytes that the extension added end up at the bottom.
  {bswap({zext(x)})} >>u C = zext(bswap(x) >>u trunc(C - (width(C) - width(x)) to x))
    if C >=u (width(C) - width(x))
  {bswap({zext(x)})} >>u C = zext(bswap(x)) << ((width(C) - width(x)) - C)
    if C <u (width(C) - width(x))
`);

export const LOGICAL_SHIFT_RIGHT_LATE = rules(`
  {x << n} >>u n = (-1 >>u n) & x
  (-1 << n) >>u n = -1 >>u n
`);

export const ARITHMETIC_SHIFT_RIGHT = rules(`
  (zext(x) << C) >>s C = sext(x)    if C == (width(C) - width(x))
  (x <<[nsw] C1) >>s C2 = x >>s[exact?] (C2 - C1)    if C1 <u C2
  (x <<[nsw] C1) >>s C2 = x <<[nsw] (C1 - C2)        if C1 >u C2 and C1 <u width(x)

  // Beyond the width there are only more copies of the sign.
  (x >>s C1) >>s C2 = x >>s umin(C1 + C2, width(x) - 1)    if C1 <u width(x) and C2 <u width(x)
  {sext(x)} >>s C = sext(x >>s trunc(umin(C, width(x) - 1) to x))    if it is as good at the width of x

  {x *[nsw] D} >>s C = x +[nuw?, nsw] (x >>s[exact?] C)    if D == ((1 << C) + 1) and C != 0 and D >s 0 and x is never undef
`);

export const ARITHMETIC_SHIFT_RIGHT_LATE = rules(`
  {x << K1} >>s K2 = -(x & (1 + (K1 - K2)))    if K1 is the longest shift and K2 is the longest shift
  x >>s n = x >>u[exact?] n    if x >=s 0
  {~x} >>s n = ~(x >>s n)
`);
