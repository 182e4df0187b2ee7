/** Division, the dearest of operations: it becomes a shift, a comparison or a narrower division. */
import { rules } from '../combine';

export const DIVIDE_SMALL = rules(`
  1 /u x = zext(x == 1)
  1 /s x = ((z + 1) <u 3) ? z : 0    where z = steady(x)
`);

/** For `udiv` and `urem`, whose results are no greater than their operands. */
export const DIVIDE_NARROWER = rules(`
  for $op in /u %u:
    a@zext(x) $op b@zext(y) = zext(x $op y)    if either a or b has one use
    {zext(x)} $op K = zext(x $op trunc(K to x))    if trunc(K to x) is nuw
    K $op {zext(x)} = zext(trunc(K to x) $op x)    if trunc(K to x) is nuw
`);

export const DIVIDE_UNSIGNED = rules(`
  (x >>u C1) /u C2 = x /u[exact?] (C2 << C1)    if C2 << C1 is nuw

  // A divisor with its top bit set goes in once at most.
  x /u K = zext(x >=u K)    if K <s 0
  x /u sext(b) = zext(x == -1)    if b is a boolean

  ((x *[nuw] y) >>u z) /u x = y >>u[exact?] z
`);

export const DIVIDE_BY_POWER_OF_TWO = rules(`
  x /u y = x >>u[exact?] cttz(y, true)    if y is a power of two or zero
`);

export const DIVIDE_SIGNED = rules(`
  x /s -1 = 0 -[nsw] x
  x /s sext(b) = 0 -[nsw] x    if b is a boolean
  x /s MIN = zext(x == MIN)

  // A shift rounds down and a division towards zero, which is the same if nothing is rounded.
  x /s[exact] K = x >>s[exact] log2(K)    if K is a power of two and K >s 0
  x /s[exact] (1 <<[nsw] n) = x >>s[exact] n
  x /s[exact] K = 0 -[nsw] (x >>s[exact] log2(-K))    if K is a high mask

  {sext(x)} /s C = sext(x /s trunc(C to x))    if trunc(C to x) is nsw and C != -1
  (0 -[nsw] x) /s C = x /s[exact?] -C    if C != MIN and C != 1
  {0 -[nsw] x} /s y = 0 -[nsw] (x /s[exact?] y)

  {abs(x, true)} /s x = (x >s -1) ? 1 : -1
  x /s {abs(x, true)} = (x >s -1) ? 1 : -1

  x /s C = x /s[in place, exact] C
    if either C is a power of two or C is a high mask and (x & ((C & -C) - 1)) == 0
    unless it has exact

  x /s y = x /u[exact?] y    if x >=s 0 and y >=s 0
  x /s K = -(x >>u[exact?] log2(-K))    if K is a high mask and x >=s 0
  x /s y = x /u[exact?] y    if x >=s 0 and y is a power of two or zero

  // The least number is its own negation.
  a@-x /s x = (a == MIN) ? 1 : -1
  x /s -x = (x == MIN) ? 1 : -1
  a@(x - y) /s (y - x) = (a == MIN) ? 1 : -1
`);
