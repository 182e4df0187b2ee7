/** Sums of two variables: terms that cancel or repeat, hidden negations, and sums of bit patterns. */
import { rules } from '../combine';

/** An `or disjoint` is a sum too, and one that wraps neither way. */
export const CANCEL_IN_SUM = rules(`
  x + {{-y} << z} = x - (y << z)
  for $plus in + |[disjoint]:
    a@(x - y) $plus b@(z - x) = z -[nsw?, nuw if a has nuw and b has nuw] y
    ((x /s C1) << C2) $plus x = x %s -C1    if -C1 == (1 << C2)
`);

export const ADD_TERMS = rules(`
  x +[in order] y = x ^ y    if x is a boolean
  x + x = x <<[nuw?, nsw?] 1    if x is not a boolean

  -x + -y = -(x + y)
  -x + y = y -[nsw?] x

  // -v is ~v + 1, and a mask may hide the ~.
  a@(((x | C1) ^ C2) + 1) + y = y - (x & C2)     if C1 == ~C2 and either a or y has one use
  a@(((x & C) ^ C) + 1) + y = y - (x | ~C)       if either a or y has one use
  a@(y + 1) + b@((x | C1) ^ C2) = y - (x & C2)   if C1 == ~C2 and either a or b has one use
  a@(y + 1) + b@((x & C) ^ C) = y - (x | ~C)     if either a or b has one use
  a@((x & C1) ^ C2) + y = y - (x | ~C1)
    if (C1 & 1) == 0 and C2 == (C1 + 1) and either a or y has one use
  (x + 1) + ~y = x - y
  (x + ~y) + 1 = x - y

  {x + y} + y = x + (y << 1)    if x is not a boolean
  // Constants move outwards, where they may meet others.
  a@(x + K1) + b@(K2 - y) = (x - y) + (K1 + K2)    if either a or b has one use
  {K - x} + y = (y - x) + K
`);

export const ADD_BITS = rules(`
  // The bits from C upwards are all ones or all zeros, and the sum clears them.
  (x & C) + x = x & (C - 1)    if C is a power of two and x has more sign bits than leadingZeros(C)

  zext(y -[nuw] x) + zext(x) = zext(y)
  // Where something is added, x is known.
  x + {zext(c@(x == K))} = c ? (K + 1) : x
  x + {sext(c@(x == K))} = c ? (K - 1) : x
  (x + 1) + {sext({x != 0})} = umax(x, 1)
  zext(b) + sext(b) = 0    if b is a boolean
  for $s in u s:
    sext(x <$s y) + zext(x >$s y) = $scmp(x, y)

  x +[in order] y = x |[disjoint] y    if (x & y) == 0
`);

export const ADD_LOGIC = rules(`
  // A bit that both have counts twice, and one that only one has counts once.
  (x ^ y) + (x & y) = x | y
  (x | y) + (x & y) = x +[in place, nuw?, nsw?] y

  // x & -x is the lowest set bit, and x | -x is that bit negated.
  x + {x | -x} = (x +[nuw if it has nuw, nsw if it has nsw] -1) & x
  {x & {-x}} + -1 = (x + -1) & ~x

  {~{x * C}} + x = (x * (1 - C)) + -1
  {x * C} + y = y - (x << trailingZeros(C))    if C is a high mask
`);

/** Tried after the flags are inferred, which these then carry. */
export const ADD_LATE = rules(`
  // Bit tricks see through a \`not\` more easily than through a carry.
  {1 << n} + -1 = ~(-1 <<[nsw, nuw if it has nuw] n)

  {ctpop(x)} + {ctpop(y)} = ctpop(x |[disjoint] y)    if (x & y) == 0
`);
