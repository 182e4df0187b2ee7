/** Shifts against a constant: the constant is shifted the other way, or the amount is solved for. */
import { integerOfType, integerValue } from '../../../../core/ir/constants';
import { Flag } from '../../../../core/ir/flags';
import { is } from '../../../../core/ir/instruction';
import { isEqualityPredicate } from '../../../../core/ir/predicates';
import { integerType, scalarWidth, withScalarType } from '../../../../core/ir/types';
import { allOnes, wrap } from '../../../../core/numeric/integer';
import { why } from '../../../reason';
import { combine, needing, rules, type Combines } from '../../combine';
import { mayChangeWidth } from '../../shared/widths';

/** A constant's bits move as one, so its trailing or leading zeros tell how far they have. */
const SOLVED_AMOUNTS = rules(
  `
  for ($P $Q) in (== >=u) (!= <u):
    (D << y) $P 0 = y $Q (width(D) - trailingZeros(D))    if D != 0 and (D & 1) == 0
    (D >>u y) $P 0 = y $Q (width(D) - leadingZeros(D))    if D >s 0
    (D >>s y) $P -1 = y $Q (width(D) - leadingZeros(~D))  if D <s -1 and D != MIN
  for $P in == !=:
    for ($op $zeros) in (<< trailingZeros) (>>u leadingZeros):
      (D $op y) $P C = y $P N   if C != 0 and (D $op N) == C where N = $zeros(C) - $zeros(D)
    (D >>s y) $P C = y $P N
      if D <s -1 and C <s 0 and (D >>s N) == C and either C != -1 or D == MIN
      where N = leadingZeros(~C) - leadingZeros(~D)

  (D <<[nuw] y) >u C = y >u (floorLog2(C /u D))         if D != 0 and D <=u C
  (D <<[nuw] y) <u C = y <=u (floorLog2((C - 1) /u D))  if D != 0 and D <u C
  (1 << y) >s C = y != (width(y) - 1)   if C <=s 0 and C != MIN
  (1 << y) <s C = y == (width(y) - 1)   if (C - 1) <=s 0 and C != MIN

  (D >>u y) <s 0 = y == 0    if D <s 0
  (D >>u y) >s -1 = y != 0   if D <s 0
  (D >>u y) >u C = y <u (leadingZeros(C) - leadingZeros(D))       if D is a power of two and C <u D
  (D >>u y) <u C = y >=u (leadingZeros(C - 1) - leadingZeros(D))  if D is a power of two and (C - 1) <u D`,
  {
    functions: { floorLog2: { meaning: '(width(v) - 1) - ctlz(v, false)' } },
  },
);

/** What is left of an equality once no amount has been found for it. */
const NO_AMOUNT = rules(`
  for ($P $never) in (== false) (!= true):
    for ($op $zeros) in (<< trailingZeros) (>>u leadingZeros):
      (D $op y) $P C = $never   if C != 0 and (D $op umin($zeros(C) - $zeros(D), width(D) - 1)) != C
    (D >>s y) $P C = $never
      if D <s 0 and (D >>s umin(leadingZeros(~C) - leadingZeros(~D), width(D) - 1)) != C`);

const LEFT_SHIFTS = rules(`
  // A shift that loses nothing keeps the sign, and keeps 0 apart from the rest.
  for $P in strict:
    (x <<[nuw nsw] y) $P C = x $P C   if C <=s 0
  for $P in == !=:
    t@(x << y) $P 0 = x $P 0          if either t has nuw or t has nsw
  (x <<[nsw] y) <s C = x <s C         if either C == 0 or C == 1
  (x <<[nsw] y) >s C = x >s C         if either C == 0 or C == -1

  for ($s $flag $least) in (s nsw MIN) (u nuw 0):
    (x <<[$flag] D) >$s C = x >$s (C >>$s D)
    (x <<[$flag] D) <$s C = x <$s (((C - 1) >>$s D) + 1)   if C != $least
    for $P in == !=:
      (x <<[$flag] D) $P C = x $P (C >>$s D)               if C >>u D is exact

  // Otherwise the bits that fall off are masked.
  for $P in == !=:
    {x << D} $P C = (x & (-1 >>u D)) $P (C >>u D)   if C >>u D is exact
  {x << D} <s 0 = (x & (MIN >>u D)) != 0
  {x << D} >s -1 = (x & (MIN >>u D)) == 0
  {x << D} >u C = (x & (~C >>u D)) != 0   if (C + 1) is a power of two
  {x << D} <u C = (x & (-C >>u D)) == 0   if C is a power of two`);

/** `x << 24` is in the same order as the low byte of `x`. */
const AS_TRUNCATION = needing(
  ['shl'],
  combine(['icmp'], (inst, cx) => {
    const { left, right, details } = inst;
    const { predicate } = details;
    if (!is(left, 'shl') || !left.hasOneUse || isEqualityPredicate(predicate)) return false;
    const [amount, bound] = [integerValue(left.right), integerValue(right)];
    const width = scalarWidth(left.type);
    if (!amount || amount >= width || bound === undefined) return false;
    const kept = width - Number(amount);
    if (!mayChangeWidth(cx.query.layout, width, kept)) return false;
    // `< 17` is `<= 16`, which may have the low zeros that it needs.
    const isWhole = (value: bigint): boolean => (value & allOnes(Number(amount))) === 0n;
    const loose = wrap(predicate[1] === 'l' ? bound - 1n : bound + 1n, width);
    if (!isWhole(bound) && !isWhole(loose)) return false;
    const asked = isWhole(bound) ? predicate : (`${predicate.slice(0, 2)}e` as typeof predicate);
    const type = withScalarType(left.type, integerType(kept));
    const reason = why`${left} keeps only the low ${kept} bits of ${left.left}, so ${inst} compares those`;
    return cx.replace(inst, reason, (builder) =>
      builder.compare(
        asked,
        builder.cast('trunc', left.left, type, '', left.flags & Flag.nsw),
        integerOfType(type, (isWhole(bound) ? bound : loose) >> amount),
      ),
    );
  }),
);

const RIGHT_SHIFTS = rules(`
  for $P in <u <s:
    // The bound stays next to a power of two, which is cheaper to make.
    {x >>s[exact] D} $P C = x $P (((C - 1) << D) + 1)
      if (C - 1) is a power of two and leadingZeros(C) >u D and (C - 1) << D is nsw
    {x >>s D} $P C = x $P (C << D)                  if C << D is nsw
  for $P in >u >s:
    {x >>s[exact] D} $P C = x $P (C << D)           if C << D is nsw
  {x >>s D} >s C = x >s (((C + 1) << D) - 1)        if C != MAX and (C + 1) << D is nsw and ((C + 1) << D) != MIN
  {x >>s D} >u C = x >u (((C + 1) << D) - 1)        if C != -1 and either (C + 1) << D is nsw or (C + 1) == (MIN >>u D)
  // No result lies in the wide gap between the positive and the negative ones.
  {x >>s D} >u C = x <s 0    if D <u width(x) and ((C << D) >>s D) != C
  {x >>s D} <u C = x >s -1   if D <u width(x) and ((C << D) >>s D) != C

  (x >>u D) <u C = x <u (C << D)                  if C << D is nuw
  (x >>u[exact] D) >u C = x >u (C << D)           if C << D is nuw
  (x >>u D) >u C = x >u (((C + 1) << D) - 1)      if C != -1 and (C + 1) << D is nuw

  for ($op $flag) in (>>u nuw) (>>s nsw):
    {x $op D} == 0 = x <u (1 << D)
    {x $op D} != 0 = x >u ((1 << D) - 1)
    for $P in == !=:
      {x $op D} $P C = (x & (-1 << D)) $P (C << D)   if C << D is $flag`);

const EXACT_SHIFTS = rules(`
  for $P in == !=:
    for ($op $flag) in (>>u nuw) (>>s nsw):
      (x $op[exact] y) $P 0 = x $P 0
      (x $op[exact] D) $P C = x $P (C << D)   if C << D is $flag`);

export const SHIFT_AGAINST_CONSTANT: Combines = [
  EXACT_SHIFTS,
  SOLVED_AMOUNTS,
  NO_AMOUNT,
  LEFT_SHIFTS,
  AS_TRUNCATION,
  RIGHT_SHIFTS,
];
