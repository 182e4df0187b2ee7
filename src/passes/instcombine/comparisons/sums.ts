/**
 * Sums and differences against their own terms, and against each other. A term can be taken off both
 * sides of an equality, and of an order if nothing wraps in that order's reading.
 */
import { rules, type Combines } from '../combine';

const WRAPPING = rules(`
  // A negation that does not overflow lies on the other side of 0.
  for $P in equalities signed:
    (0 -[nsw] x) $P x = x $P.swapped 0
  for $P in unsigned:
    (0 -[nsw] x) $P x = x $P.signed 0

  for $P in == !=:
    {-x} $P x = (x & MAX) $P 0
  // Doubling wraps just if the sign bit is set.
  for $P in equalities unsigned:
    (x << 1) $P x = x $P.signed 0   if x is not a boolean

  // A sum is less than its term just when it wraps, and ~x is the most that can be added to x.
  for $P in <u >=u:
    {x + y} $P x = ~x $P y
    {(x + y) + K} $P x = (~K - y) $P x
  // This is x - 1, less its high bits.
  ((x + S) & S) <u x = x != 0    if S is a low mask
  ((x + S) & S) >=u x = x == 0   if S is a low mask`);

const COMMON_TERMS = rules(`
  for $P in == !=:
    (x + y) $P x = y $P 0
    (x + y) $P (x + z) = y $P z
  for ($P $flag) in (<u nuw) (<=u nuw) (<s nsw) (<=s nsw):
    (x +[$flag] y) $P x = y $P 0
    x $P (x +[$flag] y) = y $P.swapped 0
    (x +[$flag] y) $P (x +[$flag] z) = y $P z
    (x +[$flag] y) $P (x |[disjoint] z) = y $P z
    (x |[disjoint] y) $P (x +[$flag] z) = y $P z
  for $P in comparisons:
    (x |[disjoint] y) $P x = y $P 0
  for $P in relations:
    (x |[disjoint] y) $P (x |[disjoint] z) = y $P z
  for $P in == !=:
    (x + y) $P (x |[disjoint] z) = y $P z`);

const SMALL_STEPS = rules(`
  // Between multiples of a step, being a whole step less is just being less.
  for ($P $Q) in (<s <=s) (>=s >s):
    (x +[nsw] -1) $P y = x $Q y
    (x +[nsw] C) $P y = x $Q y   if C is a high mask and (x & ~C) == 0 and (y & ~C) == 0
  for ($P $Q $flag) in (<=s <s nsw) (>s >=s nsw) (<=u <u nuw) (>u >=u nuw):
    (x +[$flag] 1) $P y = x $Q y   if x is not a boolean
    (x +[$flag] C) $P y = x $Q y
      if C is a power of two and C >s 0 and (x & (C - 1)) == 0 and (y & (C - 1)) == 0
    (x |[disjoint] 1) $P y = x $Q y   if x is not a boolean`);

const CONSTANT_TERMS = rules(`
  // The constant that is nearer to 0 comes off both sides.
  for $P in == !=:
    a@(x + S1) $P b@(y + S2) = (x +[nuw if a has nuw and D <=u S1, nsw if a has nsw] D) $P y
      if (S1 ^ S2) >=s 0 and abs(S1, false) >=u abs(S2, false) and either a or b has one use
      where D = S1 - S2
  for $P in signed:
    for $plus in +[nsw] |[disjoint]:
      a@(x +[nsw] S1) $P b@(y $plus S2) = (x +[nuw if a has nuw and D <=u S1, nsw] D) $P y
        if (S1 ^ S2) >=s 0 and abs(S1, false) >=u abs(S2, false) and either a or b has one use
        where D = S1 - S2
      a@(x |[disjoint] S1) $P b@(y $plus S2) = (x +[nuw if D <=u S1, nsw] D) $P y
        if (S1 ^ S2) >=s 0 and abs(S1, false) >=u abs(S2, false) and either a or b has one use
        where D = S1 - S2
  for $P in == !=:
    a@(x + S1) $P b@(y |[disjoint] S2) = (x +[nuw if a has nuw and D <=u S1, nsw if a has nsw] D) $P y
      if (S1 ^ S2) >=s 0 and abs(S1, false) >=u abs(S2, false) and either a or b has one use
      where D = S1 - S2
    for $plus in + |[disjoint]:
      a@(x |[disjoint] S1) $P b@(y $plus S2) = (x +[nuw if D <=u S1, nsw] D) $P y
        if (S1 ^ S2) >=s 0 and abs(S1, false) >=u abs(S2, false) and either a or b has one use
        where D = S1 - S2
    // An equality can do without the one on the left in any case.
    for ($plus $other) in (+ +) (+ |[disjoint]) (|[disjoint] +) (|[disjoint] |[disjoint]):
      a@(x $plus K1) $P[in order] b@(y $other K2) = x $P (y + (K2 - K1))   if either a or b has one use`);

const DIFFERENCES = rules(`
  for $P in == !=:
    (x - y) $P x = y $P 0
    (x - z) $P (y - z) = x $P y
    (z - x) $P (z - y) = y $P x
  for ($P $flag) in (<u nuw) (<=u nuw) (<s nsw) (<=s nsw):
    (x -[$flag] y) $P x = y $P.swapped 0
    x $P (x -[$flag] y) = y $P 0
    (x -[$flag] z) $P (y -[$flag] z) = x $P y
    (z -[$flag] x) $P (z -[$flag] y) = y $P x

  // A difference is greater than x just when it wraps.
  for $P in >u <=u:
    (x - y) $P x = y $P x
    (x - y) $P.flipped x = y $P x   if y != 0

  for $P in <s >s:
    (0 -[nsw] x) $P K = x $P.swapped -K   if K != MIN`);

export const SUMS: Combines = [WRAPPING, COMMON_TERMS, SMALL_STEPS, CONSTANT_TERMS, DIFFERENCES];

/** `x + C` passes `x` everywhere but in the stretch where it wraps. */
export const OFFSET_AGAINST_ITSELF = rules(`
  for $P in <u <=u:
    (x + C) $P x = x >u ~C                    if C != 0
    (x + C) $P.swapped x = x <u -C            if C != 0
    (x + C) $P.signed x = x >s (MAX - C)      if C != 0
    (x + C) $P.signed.swapped x = x <s (MIN - C)   if C != 0`);
