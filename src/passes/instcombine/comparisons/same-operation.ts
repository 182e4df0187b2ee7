/** Both sides take the same step. If that keeps values apart, or in order, neither needs it. */
import { rules, type Combines } from '../combine';

const PRODUCTS = rules(`
  for $P in <s <=s:
    (x *[nsw] z) $P (y *[nsw] z) = x $P y           if z >=s 0 and z != 0
    (x *[nsw] z) $P (y *[nsw] z) = x $P.swapped y   if z <s 0
  for $P in signed:
    (x *[nsw] z) $P (y *[nsw] z) = z $P.swapped 0   if x <s y
  for $P in == !=:
    (x * z) $P (y * z) = x $P y                     if (z & 1) == 1
    (x *[nsw] z) $P (y *[nsw] z) = x $P y           if z != 0
    for $flag in nsw nuw:
      (x *[$flag] z) $P (y *[$flag] z) = z $P 0      if x != y
  for $P in == != <u <=u:
    (x *[nuw] z) $P (y *[nuw] z) = x $P y           if z != 0`);

/** A remainder is nearer to 0 than its divisor. */
const REMAINDERS = rules(`
  (x %s y) == y = false
  (x %s y) != y = true
  for $P in <s <=s:
    (x %s y) $P y = y >s -1
    (x %s y) $P.swapped y = y <s 0`);

const UNDONE_STEPS = rules(`
  for $P in == !=:
    a@(x ^[in order] z) $P b@(y ^[in order] z) = x $P y   if either a or b has one use
    // The highest bits of the factors fall off the top.
    a@(x * C) $P b@(y * C) = (x & M) $P (y & M)
      if C != 0 and either a or b has one use where M = -1 >>u trailingZeros(C)
    a@(x /s[exact] z) $P b@(y /s[exact] z) = x $P y   if either a or b has one use

  // Flipping the sign bit exchanges the two readings, and flipping the others reverses the order.
  for ($P $Q) in (<u <s) (<=u <=s) (<s <u) (<=s <=u):
    a@(x ^ MIN) $P b@(y ^ MIN) = x $Q y           if either a or b has one use
    a@(x ^ MAX) $P b@(y ^ MAX) = x $Q.swapped y   if either a or b has one use

  for $P in == != <u <=u:
    for $op in /u >>u:
      a@(x $op[exact] z) $P b@(y $op[exact] z) = x $P y   if either a or b has one use
    a@(x <<[nuw] z) $P b@(y <<[nuw] z) = x $P y           if either a or b has one use
  for $P in relations:
    a@(x /s[exact] z) $P b@(y /s[exact] z) = x $P y       if z >=s 0 and either a or b has one use
    a@(x >>s[exact] z) $P b@(y >>s[exact] z) = x $P y     if either a or b has one use
    a@(x <<[nsw] z) $P b@(y <<[nsw] z) = x $P y           if either a or b has one use`);

export const SAME_OPERATION: Combines = [PRODUCTS, REMAINDERS, UNDONE_STEPS];

/** `~x <u ~y` is `x >u y`, which pays if it does away with a `not`. */
export const BOTH_INVERTED = rules(`
  for $P in relations:
    x $P y = inverted(x) $P.swapped inverted(y)
      if either x is cheaper inverted or y is cheaper inverted
      and x is free to invert and y is free to invert`);
