/** Remainders that need no division. */
import { rules } from '../combine';

export const UNSIGNED_REMAINDER = rules(`
  x %u y = x & (y + -1)    if y is a power of two or zero
  1 %u x = zext(x != 1)

  // The divisor goes in once at most.
  x %u K = (z <u K) ? z : (z - K)    if K <s 0 where z = steady(x)
  x %u sext(b) = (z == -1) ? 0 : z    if b is a boolean where z = steady(x)
  t@(x + 1) %u y = (z == y) ? 0 : z    if x <u y where z = steady(t)
`);

/** The remainder has the sign of the dividend, whatever that of the divisor. */
export const SIGNED_REMAINDER = rules(`
  x %s C = x %s[in place] -C    if C <s 0 and C != MIN
  {0 -[nsw] x} %s y = 0 -[nsw] (x %s y)
  x %s y = x %u y    if y >=s 0 and x >=s 0
  x %s K = x %s[in place] abs(K, false)    unless abs(K, false) == K
`);
