/** A `trunc` moves up towards the leaves, so that more is computed in the narrow type. */
import { match } from '../../../core/pattern/match';
import { rules } from '../combine';

/** A `trunc` to one bit tests the lowest bit. */
export const TRUNCATE_TO_BOOLEAN = rules(`
  for $shr in >>u >>s:
    trunc({(K1 << n) $shr K2}) = n == (K2 - log2(K1))    if it is a boolean and K1 is a power of two and K1 >s 0
    trunc(x $shr S) = x <s 0    if it is a boolean and S is the longest shift
  for $shr in >>u >>s:
    trunc(C $shr n) = n == log2(C)           if it is a boolean and C is a power of two and C >s 0
    trunc(C $shr n) = n <u log2(C + 1)       if it is a boolean and C is a low mask and C != -1
    trunc(C $shr n) = n >=u trailingZeros(C)    if it is a boolean and C is a high mask
  trunc({x >>u K}) = (x & (1 << K)) != 0    if it is a boolean
  trunc({(x >>u K) | x}) = (x & ((1 << K) | 1)) != 0    if it is a boolean
  trunc(C << n) = n == 0    if it is a boolean and (C & 1) == 1
  trunc(x ^ y) = x != y    if it is a boolean and either it has nuw or it has nsw
`);

export const TRUNCATE_EARLIER = rules(`
  // The zeros that the shift brings in are cut off, so it might as well copy the sign.
  trunc(t@(sext(x) >>u K)) = x >>s[exact?] trunc(umin(K, width(x) - 1) to x)
    if K <=u (width(K) - width(x))
  trunc({sext(x) >>u K}) = sfit(x >>s[exact?] trunc(umin(K, width(x) - 1) to x))
    if K <=u (width(K) - width(x)) and K <=u (width(K) - width(it))

  // The low bits of these need only the low bits of their operands.
  for $op in + * & | ^ -:
    trunc(t@{x $op K}) = trunc(x) $op trunc(K)    if t is as good at the width of it
  trunc(t@{K - x}) = trunc(K) - trunc(x)          if t is as good at the width of it
  for $op in + -:
    trunc(t@{x $op[in order] y}) = trunc(x) $op trunc(y)
      if y is a constant and t is as good at the width of it
  for $ext in zext sext:
    for $op in + * & | ^ -:
      trunc(t@{$ext(x) $op[in order] y}) = x $op trunc(y)    if t is as good at the width of it
      trunc(t@{y $op[in order] $ext(x)}) = trunc(y) $op x    if t is as good at the width of it
  for $shr in >>u >>s:
    trunc(t@{trunc(x) $shr K}) = trunc(x $shr[exact?] zext(K))
      if K <=u (width(K) - width(it)) and t is as good at the width of it
`);

export const TRUNCATE_LATE = rules(
  `
  trunc(t@{x << K}) = trunc(x) << trunc(K)
    if K <u width(it) and t is as good at the width of it
    unless x is shifted right by a constant

  trunc({ctlz(t@zext(x), B)}) = ctlz(x, B) + (width(t) - width(x))

  // A clamp whose two ends are right only in the bits that are kept.
  trunc({{(x + C1) <u C} ? {(x <s C2) ? C3 : D} : x}) = trunc(smin(smax(x, C - C1), ~C1))
    if trunc(C3 to it) == trunc(C - C1 to it) and trunc(D to it) == trunc(~C1 to it)
    and (C - C1) <s -C1 and C2 >=s (C - C1) and C2 <=s -C1
  // A value that is not zero, and loses nothing in one bit, is that bit.
  trunc(x) = true    if it is a boolean and either it has nuw or it has nsw and x != 0
`,
  {
    phrases: {
      /** The pair of shifts is a mask, which the narrow shift would hide. */
      'is shifted right by a constant': {
        test: (value) => Boolean(match(value, 'x >>u K') ?? match(value, 'x >>s K')),
      },
    },
  },
);
