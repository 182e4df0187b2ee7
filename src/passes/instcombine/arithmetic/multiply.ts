/** Multiplication, which is dearer than a shift, a select or a mask, and harder to see through. */
import { rules } from '../combine';

export const MULTIPLY_BY_CONSTANT = rules(`
  x * -1 = 0 -[nsw?] x
  (x << K1) * K2 = x *[nuw?, nsw? if (K2 << K1) != MIN] (K2 << K1)
  x * C = x <<[nuw?, nsw? if C != MIN] log2(C)    if C is a power of two

  // The shift is exact, so multiplying by its power of two gives x back.
  {x >>s[exact] C} *[nuw] D = x +[nuw, nsw?] (x >>u[exact] C)
    if D == ((1 << C) + 1) and C != 0 and D >s 0 and x is never undef
  t@(x >>u[exact] C) * D = x +[nuw?, nsw?] t
    if D == ((1 << C) + 1) and C != 0 and D >s 0 and x is never undef
  t@(x >>s[exact] C) * D = x +[nuw?, nsw?] t
    if D == ((1 << C) + 1) and C != 0 and D >s 0 and x is never undef
`);

export const MULTIPLY_SIGNS = rules(`
  // The bits that the extension adds are shifted out.
  for $ext in zext sext:
    {$ext(x)} * S = zext(-x) << trailingZeros(S)
      if S is a high mask and (trailingZeros(S) + width(x)) >=u width(S)
`);

export const MULTIPLY_TERMS = rules(`
  {c ? 1 : -1} * x = c ? x : (0 -[nsw if either it has nsw or it has nuw] x)    if x is not a boolean
  {c ? -1 : 1} * x = c ? (0 -[nsw if either it has nsw or it has nuw] x) : x    if x is not a boolean

  {x + K1} * K2 = (x *[nuw?] K2) +[nuw?] (K1 * K2)
  {x |[disjoint] K1} * K2 = (x *[nuw?] K2) +[nuw?] (K1 * K2)

  // Signs cancel, or move outwards.
  a@abs(x) * a = x * x    if x is never undef
  {abs(x, true)} *[nsw] {abs(y, true)} = abs(x *[nsw] y, true)
  -x * K = x * -K
  -x * -y = x *[nsw?] y
  {-x} * y = -(x * y)    unless x is a constant

  {x /u[exact] K1} * K2 = x /u[exact] (K1 /u K2)    if (K1 %u K2) == 0 and K2 is never poison
  {x /s[exact] K1} * K2 = x /s[exact] (K1 /s K2)    if (K1 %s K2) == 0 and K1 != -K2 and K2 is never poison

  // What a division rounds off is its remainder.
  for $s in u s:
    {x /$s[exact] y} * -y = -x
    {x /$s[exact] K1} * K2 = -x    if K1 == -K2
    {x /$s y} * y = z - (z %$s y)      if x is not a boolean where z = steady(x)
    {x /$s y} * -y = (z %$s y) - z     if x is not a boolean where z = steady(x)
    {x /$s K1} * K2 = (z %$s K1) - z   if K1 == -K2 and K2 is never poison and x is not a boolean where z = steady(x)

  x *[in order] y = x & y    if x is a boolean
  a@(x & 1) * b@(y & 1) = a & b

  x * a@(1 << n) = x <<[nuw if it has nuw, nsw?] n
  x * {{a@(1 << n)} + 1} = (z <<[nuw if it has nuw, nsw if it has nsw and a has nsw] n) +[nuw if it has nuw, nsw if it has nsw and a has nsw] z
    if width(x) >u 2 where z = steady(x)
  x * {~{-1 << n}} = (z << n) - z    where z = steady(x)
`);

/** A factor that is 0 or ±1 chooses between two values. */
export const MULTIPLY_BY_BOOLEAN = rules(`
  for ($left $right $ext) in (zext zext zext) (sext sext zext) (zext sext sext) (sext zext sext):
    a@$left(x) *[in order] b@$right(y) = $ext(x & y)
      if x is a boolean and either a has one use or b has one use or x is the same as y
  zext(b) * x = b ? x : 0    if b is a boolean
  {sext(b)} * x = b ? (0 -[nsw?] x) : 0    if b is a boolean
  sext(b) * K = b ? -K : 0    if b is a boolean
  {x >>s C} * K = (x <s 0) ? -K : 0    if C is the longest shift
  (x >>u C) * y = (x <s 0) ? y : 0     if C is the longest shift
  {x & 1} * y = b ? y : 0    where b = trunc(x to true)

  ((x >>s S) | 1) *[nsw] x = abs(x, true)    if S is the longest shift
  ((x >>s S) | 1) * x = abs(x, false)        if S is the longest shift
`);
