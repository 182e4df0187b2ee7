/** A sum or a difference against a constant: the constant term moves to the other side. */
import { evidentRange } from '../../../../core/analysis/values/value-range';
import { integerValue } from '../../../../core/ir/constants';
import { is } from '../../../../core/ir/instruction';
import { scalarWidth } from '../../../../core/ir/types';
import { allOnes } from '../../../../core/numeric/integer';
import { IntegerRange, lesser } from '../../../../core/numeric/range';
import { match } from '../../../../core/pattern/match';
import { why } from '../../../reason';
import { combine, needing, rules, type Combines } from '../../combine';
import { mayChangeWidth } from '../../shared/widths';
import { buildRangeTest } from '../../shared/range-test';
import { acceptedRange } from '../questions';

const SUMS = rules(
  `
  for $P in <u >u:
    (x +[nuw] D) $P C = x $P (C - D)   if C - D is nuw
  for $P in <s >s:
    (x +[nsw] D) $P C = x $P (C - D)   if C - D is nsw
  for $P in <u >u:
    (x +[nsw] D) $P[samesign] C = x $P.signed (C - D)   if C - D is nsw
    (x +[nsw] D) $P C = x $P.signed (C - D)
      if C >=s 0 and (C - D) >=s 0 and x is never below the negation of D

  // The values that pass are one arc of the clock face. Turned by D, it may start or end at a limit.
  (x + D) <u C = x >=u -D        if C == D and D != 0
  (x + D) >u C = x <u -D         if (C + 1) == D
  (x + D) <s C = x >=s (MIN - D)    if (C - D) == MIN and D != 0
  (x + D) >s C = x <s (MIN - D)     if (C - D) == MAX
  (x + D) >u C = x <s -D         if C == (D + MAX)
  (x + D) <u C = x >s ~D         if C == (D + MIN)
  (x + D) >s C = x <u (MAX - C)  if C == (D - 1)
  (x + D) <s C = x >u (C ^ MAX)  if C == D
  (x + -1) <u C = x <=u C        if x != 0

  // An aligned block is told by its high bits.
  {x + D} <u C = (x & -C) == -D         if C is a power of two and (D & (C - 1)) == 0
  {x + D} <u C = (x & C) != (C << 1)    if D is a power of two and D != MIN and C == -D
  {x + D} >u C = (x & ~C) != -D         if (C + 1) is a power of two and (D & C) == 0
  // Any other range is tested by <u.
  {x + D} >u C = (x + (D + ~C)) <u ~C

  for $P in == !=:
    {x + K1} $P C = x $P (C - K1)
    (x + -y) $P 0 = x $P y
    {x +[nuw] y} $P 0 = (x | y) $P 0
    {x +[in order] y} $P 0 = x $P[in order] -y   if y is not a constant`,
  {
    phrases: {
      'is never below the negation of': {
        meaning: '(v + w) >=s 0',
        test: (value, query, term) =>
          evidentRange(value, query).shiftedBy(integerValue(term) ?? 0n).isNonNegative,
        hasObject: true,
      },
    },
  },
);

/** The values of `x` for which `zext(x)` is in a range are a range of its own type. */
const NARROW_RANGE = needing(
  ['add'],
  combine(['icmp'], (inst, cx) => {
    const { left } = inst;
    const parts = inst.details.predicate === 'ult' && left.hasOneUse && match(left, 'zext(x) + C');
    const range = parts && acceptedRange(inst)?.shiftedBy(-parts.C);
    if (!range || left.type.kind === 'vector') return false;
    const width = scalarWidth(parts.x.type);
    if (!mayChangeWidth(cx.query.layout, range.width, width)) return false;
    const reachable = range.intervals().filter(([low]) => low <= allOnes(width));
    const narrow = IntegerRange.covering(
      width,
      reachable.map(([low, high]) => [low, lesser(high, allOnes(width))]),
    );
    const reason = why`${inst} tests that ${parts.x} is ${narrow.toString()}, which needs no extension`;
    return cx.replace(inst, reason, (builder) => buildRangeTest(builder, parts.x, narrow));
  }),
);

const DIFFERENCES = rules(
  `
  for $P in == !=:
    (K - x) $P C = x $P (K - C)
    t@(x - y) $P 0 = x $P y   unless t is used by a phi
  for $P in <u >u:
    (D -[nuw] x) $P C = x $P.swapped (D - C)   if D - C is nuw
  for $P in <s >s:
    (D -[nsw] x) $P C = x $P.swapped (D - C)   if D - C is nsw

  {x -[nsw] y} >s C = x >=s y   if C == -1
  {x -[nsw] y} >s C = x >s y    if C == 0
  {x -[nsw] y} <s C = x <s y    if C == 0
  {x -[nsw] y} <s C = x <=s y   if C == 1 and C >s 0

  // Where D has all the low bits, taking x from it borrows nothing from the high ones.
  {D - x} <u C = (x | (C - 1)) == D   if C is a power of two and (D & (C - 1)) == (C - 1)
  {D - x} >u C = (x | C) != D         if (C + 1) is a power of two and (D & C) == C
  // ~(D - x) is a sum.
  for $P in <u >u <s >s:
    t@{D - x} $P C = (x +[nuw if t has nuw, nsw if t has nsw] ~D) $P.swapped ~C`,
  {
    phrases: {
      /** The counter of a loop, which a processor tests as it subtracts. */
      'is used by a phi': { test: (value) => value.users.some((user) => is(user, 'phi')) },
    },
  },
);

export const SUM_AGAINST_CONSTANT: Combines = [SUMS, NARROW_RANGE, DIFFERENCES];
