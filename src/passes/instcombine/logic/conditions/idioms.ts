/** Pairs of comparisons that programmers write for one thing. */
import { simplifyOperation } from '../../../../core/analysis/simplify';
import { isNeverUndefOrPoison } from '../../../../core/analysis/poison';
import { bitTestOf } from '../../../../core/analysis/values/bit-test';
import { about, comparisonOf, mirrored } from '../../../../core/analysis/values/comparison';
import { integerOfType } from '../../../../core/ir/constants';
import { clearFlags } from '../../../../core/ir/edit';
import { Flag } from '../../../../core/ir/flags';
import { is } from '../../../../core/ir/instruction';
import { scalarWidth } from '../../../../core/ir/types';
import { isConstant } from '../../../../core/ir/values';
import { isPowerOfTwo, wrap } from '../../../../core/numeric/integer';
import { lesser } from '../../../../core/numeric/range';
import { match } from '../../../../core/pattern/match';
import { why } from '../../../reason';
import { rules } from '../../combine';
import type { Combiner } from '../../combiner';
import { joined, type Junction, type Merged } from './junction';

/** One less than 0 is the greatest number, so a decrement takes in the test for 0. */
export const NEXT_TO_EQUALITY = rules(`
  for ($or $eq $lt $ge) in (|| == <u >=u) (&& != >=u <u):
    q@(y $lt x) $or p@(x $eq 0) = (x + -1) $ge y                 if either p or q has one use
    p@(x $eq 0) $or q@(y $lt x) = (x + -1) $ge f                 if either p or q has one use
      where f = frozen(y)
    q@(y $lt (x + S2)) $or p@(x $eq S1) = (x + ~S1) $ge y        if S2 == -S1 and either p or q has one use
    p@(x $eq S1) $or q@(y $lt (x + S2)) = (x + ~S1) $ge f        if S2 == -S1 and either p or q has one use
      where f = frozen(y)
`);

export const IDIOMS = rules(`
  // How many bits are set. What was known of the count may have rested on the other test.
  (t@ctpop(x) != 1) &&[commuted] (x != 0) = unflagged(t) >u 1
  (t@ctpop(x) == 1) ||[commuted] (x == 0) = unflagged(t) <u 2
  (t@ctpop(x) <u 2) &&[commuted] (x != 0) = unflagged(t) == 1
  (t@ctpop(x) >u 1) ||[commuted] (x == 0) = unflagged(t) != 1

  // A bounds check: read as unsigned, a negative index is too great.
  for $P in <s <=s:
    (x $P n) && (x >s -1) = x $P.unsigned n                      if n >=s 0
    (w@sext(x) $P n) && (x >s -1) = w $P.unsigned n              if n >=s 0
  for $P in >s >=s:
    (x $P n) || (x <s 0) = x $P.unsigned n                       if n >=s 0
    (w@sext(x) $P n) || (x <s 0) = w $P.unsigned n               if n >=s 0

  // Below a power of two, and without all of the bits just under it.
  (x <u C1) &&[commuted] ((x & C2) != C2) = x <u C2
    if C1 is a power of two and C2 is a run of ones and (C2 + (C2 & -C2)) == C1
  (x <u K1) & ((x & K2) != K2) = x <u K2
    if K1 is a power of two and K2 is a run of ones and (K2 + (K2 & -K2)) == K1

  for ($and $or $eq $ne $lt) in (& | == != <u) (| & != == >=u):
    // A sum that wraps round, and further than to 0.
    p@(s@(a + b) $lt a) $and q@(s $ne 0) = -b $lt a              if either p or q has one use and b != 0
    p@(s@(a + b) $lt a) $and q@(s $ne 0) = -a $lt b              if either p or q has one use and a != 0

    // Two values at once.
    (a $eq 0) $and (b $eq 0) = (a | b) $eq 0
    (a $eq -1) $and (b $eq -1) = (a & b) $eq -1

    // Of a lone bit, x has either that or nothing.
    {x $ne 0} $and {x $ne p} = (x & p) $ne x                     if p is a power of two or zero

    // The low bits, and some of the others.
    {trunc(x) $eq C1} $and {(x & C2) $eq C3} = (x & (C2 | M)) $eq (C3 | zext(C1 to x))
      if ((C2 | C3) & M) == 0 where M = zext(C1 | -1 to x)

  (a == 0) && (b == 0) = (a | b) == 0                            if b is never poison
  (a != 0) || (b != 0) = (a | b) != 0                            if b is never poison

  // One is negative, but not both.
  p@((x | y) <s 0) &&[commuted] q@((x & y) >s -1) = (x ^ y) <s 0       if either p or q has one use
  p@((x | y) >s -1) ||[commuted] q@((x & y) <s 0) = (x ^ y) >s -1      if either p or q has one use
`);

/** In `(x == C) & (y < x)`, the second comparison counts only where `x` is `C`. */
export function knownEqualToConstant(junction: Junction, cx: Combiner): Merged | undefined {
  const { isAnd, left, right } = junction;
  for (const [equality, other] of [
    [left, right],
    [right, left],
  ]) {
    const known = comparisonOf(equality, isAnd);
    if (known?.predicate !== 'eq' || isConstant(known.left) || !isConstant(known.right)) continue;
    const turned = about(known.left, comparisonOf(other));
    if (!turned || !isNeverUndefOrPoison(known.right)) continue;
    const { predicate, left: y } = mirrored(turned);
    const operands = [y, known.right];
    const simpler = simplifyOperation(
      { opcode: 'icmp', type: other.type, operands, flags: 0, details: { predicate } },
      cx.query,
    );
    if (!simpler && !other.hasOneUse) continue;
    return {
      because: why`${other} counts only where ${known.left} is ${known.right}`,
      make(builder) {
        // With the equality second, both sides depend on `x`, and poison in either is in the first.
        const isLogical = junction.isLogical && equality === left;
        if (junction.isLogical && !isLogical && is(equality, 'icmp'))
          clearFlags(equality, Flag.samesign);
        const substituted = simpler?.value ?? builder.compare(predicate, y, known.right);
        return joined(builder, { isAnd, isLogical, left: equality, right: substituted });
      },
    };
  }
  return undefined;
}

/** If the high bits of `x` are all alike, as when it fits a narrower signed type, and one is 0, all are. */
export function signedTruncation({ isAnd, isLogical, left, right }: Junction): Merged | undefined {
  if (!isAnd || isLogical) return undefined;
  for (const [fits, other] of [
    [right, left],
    [left, right],
  ]) {
    const parts = match(fits, '(x + C) <u D');
    if (!parts || !isPowerOfTwo(parts.C) || parts.D !== 2n * parts.C) continue;
    const { x, C: limit } = parts;
    const test = bitTestOf(other, false);
    if (!test?.isEqual || test.expected !== 0n) return undefined;
    if (test.subject !== x && !match(test.subject, 'trunc(x)', { x })) return undefined;
    const ownLimit = test.mask % limit === 0n ? limit : wrap(-test.mask, scalarWidth(x.type));
    if (test.mask < limit || !isPowerOfTwo(ownLimit)) return undefined;
    return {
      because: why`the high bits of ${x} are all alike, and some of them are 0`,
      make: (builder) => builder.compare('ult', x, integerOfType(x.type, lesser(limit, ownLimit))),
    };
  }
  return undefined;
}
