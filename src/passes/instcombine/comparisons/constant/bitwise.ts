/** An `or` or a `xor` against a constant. */
import { is } from '../../../../core/ir/instruction';
import { isEqualityPredicate } from '../../../../core/ir/predicates';
import type { Value } from '../../../../core/ir/values';
import { uniformInteger } from '../../../../core/pattern/match';
import { why } from '../../../reason';
import { combine, needing, rules, type Combines } from '../../combine';

const XORS = rules(`
  // The xor clears the copies of the sign, so this asks for a small magnitude.
  {x ^ (x >>s D)} <u C = (x + C) <u (C << 1)   if D != 0 and C is a power of two and C != MIN
  {x ^ (x >>s D)} >u C = (x + (C + 1)) >u ((C << 1) + 1)
    if D != 0 and (C + 1) is a power of two and C != MAX

  (x ^ D) <s 0 = x >s -1   if D <s 0
  (x ^ D) >s -1 = x <s 0   if D <s 0
  for ($P $Z) in (<s 0) (>s -1):
    (x ^ D) $P $Z = x $P $Z   if D >=s 0
  // Flipping the sign bit exchanges the two readings, and flipping the others reverses the order.
  for ($P $Q) in (<u <s) (>u >s) (<s <u) (>s >u):
    {x ^ D} $P C = x $Q (C ^ D)           if D == MIN
    {x ^ D} $P C = x $Q.swapped (C ^ D)   if D == MAX

  // Only the high bits are looked at, and they are flipped all or not at all.
  (x ^ D) >u C = x <u D    if (C + 1) is a power of two and D == ~C
  (x ^ C) >u C = x >u C    if (C + 1) is a power of two
  (x ^ D) <u C = x >u ~C   if C is a power of two and D == -C
  (x ^ C) <u C = x >u ~C   if C is a high mask

  for $P in == !=:
    (x ^ K) $P C = x $P (C ^ K)
    (x ^ y) $P 0 = x $P y`);

const ORS = rules(`
  // The sign of x, as -1, 0 or 1.
  ((x >>s D) | (-x >>u D)) <s 1 = x <s 1   if D == (width(x) - 1) and D != 0

  (x | C) == C = x <=u C   if (C + 1) is a power of two
  (x | C) != C = x >u C    if (C + 1) is a power of two
  for $P in == !=:
    (x |[disjoint] K) $P C = x $P (K ^ C)
    {x | D} $P C = (x & ~D) $P (C ^ D)
    {x | K} $P -1 = (x & ~K) $P ~K

  (x | (x + -1)) <s 0 = x <s 1     if x is not a boolean
  (x | (x + -1)) >s -1 = x >s 0
  // D alone is past the bound, so only the sign of x can hold it back.
  (x | D) <s C = x <s 0    if C >=s 0 and D >=s C
  (x | D) >s C = x >s -1   if C >=s 0 and D >s C

  // The select has to choose its 0.
  {(c ? 0 : z) | y} == 0 = (y == 0) & c    if z != 0
  {(c ? z : 0) | y} != 0 = (y != 0) | c    if z != 0
  {{c ? z : 0} | y} == 0 = t & ~c          if z != 0 where t = y == 0
  {{c ? 0 : z} | y} != 0 = t | ~c          if z != 0 where t = y != 0

  for ($P $join) in (== &) (!= |):
    {a@ptrtoint(p) | ptrtoint(q)} $P 0 = (p $P 0) $join (q $P 0)
      if width(p) <=u width(a) and width(q) <=u width(a)`);

/** `((a ^ b) | (c - d)) == 0` is `a == b && c == d`, of which each half may fold further. */
const ALL_DIFFERENCES = needing(
  ['or'],
  combine(['icmp'], (inst, cx) => {
    const { left, right, details } = inst;
    const { predicate } = details;
    if (!is(left, 'or') || !left.hasOneUse || !isEqualityPredicate(predicate)) return false;
    if (uniformInteger(right) !== 0n) return false;
    const pairs: (readonly Value[])[] = [];
    const pending: Value[] = [left];
    const seen = new Set<Value>();
    for (let next = pending.pop(); next; next = pending.pop()) {
      if (!is(next, 'or') || seen.has(next)) return false;
      seen.add(next);
      for (const side of [next.right, next.left]) {
        if ((is(side, 'xor') || is(side, 'sub')) && side.hasOneUse) pairs.push(side.operands);
        else pending.push(side);
      }
    }
    const reason = why`${left} is 0 just when each of its differences is, so ${inst} compares their operands`;
    return cx.replace(inst, reason, (builder) => {
      const [[a, b], ...rest] = pairs.toReversed();
      return rest.reduce(
        (joined, [x, y]) =>
          builder.binary(
            predicate === 'eq' ? 'and' : 'or',
            joined,
            builder.compare(predicate, x, y),
          ),
        builder.compare(predicate, a, b),
      );
    });
  }),
);

export const BITWISE_AGAINST_CONSTANT: Combines = [XORS, ORS, ALL_DIFFERENCES];
