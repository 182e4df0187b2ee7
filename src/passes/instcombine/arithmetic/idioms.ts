/** Longer computations that programs spell out, and that one or two operations can do. */
import { rules } from '../combine';

export const FACTOR_SHIFTED_SUM = rules(`
  a@(x << z) + b@(y << z) = (x +[nuw?, nsw?] y) <<[nuw?, nsw?] z    if either a or b has one use
`);

export const SUM_OF_SHIFTS = rules(`
  {y << z} + ({x << z} + m) = ((x + y) << z) + m
  // A constant in between is shifted the other way, if the bits that this loses do not count.
  {y << K1} + ({x << K1} & K2) = (y + (x & (K2 >>u K1))) << K1
  for $op in | ^:
    {y << K1} + ({x << K1} $op K2) = (y + (x $op (K2 >>u K1))) << K1    if K2 >>u K1 is exact

  // The amounts differ by a constant, by which one of the constants can be shifted beforehand.
  for $plus in + |[disjoint]:
    (K1 << x) + (K2 << (x $plus K3)) = (K1 + (K2 << K3)) << x    if K3 <u width(x)
`);

export const FACTOR_SHIFTED_DIFFERENCE = rules(`
  a@(x << z) - b@(y << z) = (x -[nuw?, nsw?] y) <<[nuw?, nsw?] z    if either a or b has one use
`);

/** The low half of a product, as it is put together from the halves of its factors. */
export const LONG_MULTIPLICATION = rules(`
  for ($x $y) in (x y) (a y) (x b) (a b):
    {b@(y & D) *[in order] a@(x & D)} + ((((x >>u C) * $y) + ((y >>u C) * $x)) << C) = x * y
      if (C + C) == width(x) and D == lowBits(C)
`);

export const FLOOR_DIVISION = rules(`
  // A signed quotient, less one if it was rounded up, is rounded down.
  (x /s C) + sext((x & D) >u MIN) = x >>s log2(C)
    if C is a power of two and C >s 0 and D == (MIN | (C - 1))
  (x /s 2) + sext((x & D) == D) = x >>s 1    if D == (MIN + 1) and width(x) >u 2
`);

export const SUM_IDIOMS = rules(`
  // The binary logarithm, plus one unless it is exact, is rounded up.
  for $P in >u !=:
    {zext({ctpop(x) $P 1})} + {{ctlz(x, true)} ^ C} = width(x) -[nuw, nsw] ctlz(x + -1, false)
      if C is the longest shift and C is a low mask and C != 1
    {zext({ctpop(x) $P 1})} + {zext({{ctlz(x, true)} ^ C})} = zext(width(x) -[nuw, nsw] ctlz(x + -1, false))
      if C is the longest shift and C is a low mask and C != 1
    {zext({ctpop(x) $P 1})} + {{trunc({ctlz(x, true)})} ^ C} = trunc(width(x) -[nuw, nsw] ctlz(x + -1, false))
      if C == (width(x) - 1) and C is a low mask

  // x² + 2xy + y²
  {x * x} + {((x << 1) + y) * y} = s * s    where s = steady(x + y)
  {(x * y) << 1} + {(x * x) + (y * y)} = s * s    where s = steady(x + y)
  {(x << 1) * y} + {(x * x) + (y * y)} = s * s    where s = steady(x + y)
`);

export const DIFFERENCE_IDIOMS = rules(`
  // The sign, as a mask, inverts a negative number and adds one to it.
  {x ^ m@(x >>s C)} -[nuw] m = (x <s 0) ? 0 : x          if C is the longest shift and m has two uses
  {x ^ m@(x >>s C)} - m = (x <s 0) ? (0 -[nsw?] x) : x   if C is the longest shift and m has two uses

  {x * x} - {y * y} = (x +[nuw?, nsw? if width(x) >u 2] y) *[nuw?, nsw? if width(x) >u 2] (x -[nuw?, nsw? if width(x) >u 2] y)
    if x is not a boolean and x is never undef and y is never undef
`);
