/** Whether something is zero, or positive, can often be told from less than the whole of it. */
import { knownBits } from '../../../core/analysis/values/known-bits';
import { rules } from '../combine';

export const EITHER_SIGN = rules(`
  (c ? -x : x) != 0 = x != 0
  (c ? x : -x) != 0 = x != 0`);

export const AGAINST_ZERO = rules(
  `
  smin(x, y) >s 0 = y >s 0   if x >=s 0 and x != 0

  for $P in == !=:
    for $rem in %u %s:
      {x $rem y} $P 0 = (x & (y + -1)) $P 0   if y is a power of two or zero
    // A quotient that is rounded up.
    for $op in + |:
      ((x >>u C) $op zext((x & D) != 0)) $P 0 = x $P 0   if C <u width(x) and D == lowBits(C)
    // No divisor with two bits goes into a number with one.
    (x %u y) $P 0 = x $P 0   if x has at most one bit set and y has several bits set
    // An odd factor can be undone, and any other gives zero only by overflowing.
    (x * y) $P 0 = y $P 0    if (x & 1) == 1
    t@(x * y) $P 0 = y $P 0  if either t has nuw or t has nsw and x != 0`,
  {
    phrases: {
      'has at most one bit set': {
        meaning: '(v & (v - 1)) == 0',
        test: (value, query) => knownBits(value, query).mostOnes === 1,
      },
      'has several bits set': {
        meaning: '(v & (v - 1)) != 0',
        test: (value, query) => knownBits(value, query).fewestOnes >= 2,
      },
    },
  },
);
