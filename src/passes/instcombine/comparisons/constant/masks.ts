/** An `and` against a constant: tests of some bits of a value. */
import { knownBits } from '../../../../core/analysis/values/known-bits';
import { integerOfType, integerValue } from '../../../../core/ir/constants';
import { isEqualityPredicate } from '../../../../core/ir/predicates';
import { allOnes, isPowerOfTwo, wrap } from '../../../../core/numeric/integer';
import { match } from '../../../../core/pattern/match';
import { why } from '../../../reason';
import { combine, needing, rules, type Combines } from '../../combine';

const SINGLE_BITS = rules(
  `
  (x & 1) != 0 = trunc(x)    if x has several lanes
  // Rounded down to a multiple, x is 0 or at least that multiple.
  (x & D) >s C = x >s ~D     if D is a high mask and C <=u ~D
  (x & D) <s C = x <s -D     if D is a high mask and D != MIN and (C - 1) <=u ~D
  {x & C} == 0 = x >s -1     if C == MIN
  {x & C} != 0 = x <s 0      if C == MIN`,
  {
    phrases: { 'has several lanes': { test: ({ type }) => type.kind === 'vector' } },
  },
);

/** A mask that takes in all the high bits that a value can have only asks how large it is. */
const HIGH_BITS = needing(
  ['and'],
  combine(['icmp'], (inst, cx) => {
    const { left, right, details } = inst;
    const parts = left.hasOneUse && integerValue(right) === 0n && match(left, 'x & y');
    const mask = parts ? integerValue(parts.y) : undefined;
    if (!parts || mask === undefined || !isEqualityPredicate(details.predicate)) return false;
    const { width, leadingZeros } = knownBits(parts.x, cx.query);
    const bound = wrap(-(mask | ~allOnes(width - leadingZeros)), width);
    if (!isPowerOfTwo(bound)) return false;
    const reason = why`${left} is 0 just when ${parts.x} is less than ${bound}`;
    return cx.replace(inst, reason, (builder) =>
      builder.compare(
        details.predicate === 'eq' ? 'ult' : 'uge',
        parts.x,
        integerOfType(left.type, bound),
      ),
    );
  }),
);

const THROUGH_STEPS = rules(`
  // The mask does what the truncation did.
  for $P in == !=:
    {{trunc(x)} & D} $P C = (x & zext(D)) $P zext(C to x)   unless x is a vector
  for $P in <u >u <s >s:
    {{trunc(x)} & D} $P C = (x & zext(D)) $P zext(C to x)   if C >=s 0 and D >=s 0 unless x is a vector

  // A bit field is tested where it lies.
  for $P in == != <u >u:
    {(x << N) & D} $P C = (x & (D >>u N)) $P (C >>u N)    if C >>u N is exact
    {(x >>u N) & D} $P C = (x & (D << N)) $P (C << N)     if C << N is nuw
  for $P in <s >s:
    {(x << N) & D} $P C = (x & (D >>u N)) $P (C >>u N)    if C >>u N is exact and C >=s 0 and D >=s 0
    {(x >>u N) & D} $P C = (x & (D << N)) $P (C << N)     if C << N is nuw and ((C | D) << N) >=s 0
  for $P in strict:
    {(x >>s N) & D} $P C = (x & (D << N)) $P (C << N)     if C << N is nsw and D << N is nsw

  for ($P $never) in (== false) (!= true):
    {(x >>s N) & D} $P C = $never   if D << N is nsw and ((C << N) >>s N) != C
    // A shifted mask can leave a loop in which only x changes.
    {{x << y} & D} $P 0 = (x & (D >>u y)) $P 0   if x is not a constant
    {{x >>u y} & D} $P 0 = (x & (D << y)) $P 0   if either x is not a constant or D == 1
    {{{x >>u y} | x} & 1} $P 0 = (x & ((1 <<[nuw] y) | 1)) $P 0
    {{(x >>u K) | x} & 1} $P 0 = (x & ((1 << K) | 1)) $P 0`);

const OTHER_MASKS = rules(`
  // The zeros below the lowest 1 reach the top only for 0, and the lowest 1 itself only for MIN.
  for ($P $Z $Q) in (<s 0 ==) (>s -1 !=):
    ((x + -1) & ~x) $P $Z = x $Q 0
    (x & -x) $P $Z = x $Q MIN

  (x & C) == C = x >u (C - 1)    if C is a high mask
  (x & C) != C = x <u C          if C is a high mask
  {{zext(a)} & y} != 0 = trunc(y) & a      if a is a boolean
  {{zext(a)} & y} == 0 = ~(trunc(y) & a)   if a is a boolean
  for $P in == !=:
    {{-1 << y} & x} $P 0 = (x >>u y) $P 0
    // Carries only go upwards.
    ({x + E} & D) $P C = (x & D) $P ((C - E) & D)   if D is a low mask and C <=u D
    // The bits that an extension adds are copies of the sign bit.
    (sext(x) & D) $P C = (x & trunc(D to x)) $P trunc(C to x)
      if trunc(D to x) is nuw and trunc(C to x) is nuw
    (sext(x) & D) $P C = (x & (trunc(D to x) | MIN)) $P trunc(C to x)
      if zext(trunc(D to x) to D) != D and trunc(C to x) is nuw and trunc(C to x) >=s 0`);

export const MASK_AGAINST_CONSTANT: Combines = [SINGLE_BITS, HIGH_BITS, THROUGH_STEPS, OTHER_MASKS];
