/** Products, quotients and remainders against a constant: the comparison is solved for the operand. */
import { integerOfType, integerValue } from '../../../../core/ir/constants';
import { Flag } from '../../../../core/ir/flags';
import { is } from '../../../../core/ir/instruction';
import {
  inverseIntegerPredicate,
  isEqualityPredicate,
  isSignedPredicate,
} from '../../../../core/ir/predicates';
import { scalarWidth } from '../../../../core/ir/types';
import type { Value } from '../../../../core/ir/values';
import { toSigned, type IntegerPredicate } from '../../../../core/numeric/integer';
import {
  greater,
  IntegerRange,
  lesser,
  limitsOf,
  type Interval,
} from '../../../../core/numeric/range';
import { why } from '../../../reason';
import { combine, needing, rules, type Combines } from '../../combine';

const PRODUCTS = rules(
  `
  for $P in == !=:
    t@(x * x) $P 0 = x $P 0         if either t has nuw or t has nsw
    (x *[nsw] D) $P C = x $P (C /s D)   if C /s D is exact
    (x *[nuw] D) $P C = x $P (C /u D)   if C /u D is exact
    (x * D) $P C = x $P (C /u D)        if (D & 1) == 1 and C /u D is exact

  // The bound is divided, and rounded so that the same whole numbers pass.
  (x *[nuw] D) >u C = x >u (C /u D)               if D != 0
  (x *[nuw] D) <u C = x <u (((C - 1) /u D) + 1)   if D != 0 and C != 0
  for ($P $round) in (>s down) (<s up):
    (x *[nsw] D) $P C = x $P $round(C, D)   if D >s 0
  for ($P $round) in (>s up) (<s down):
    (x *[nsw] D) $P C = x $P.swapped $round(C, D)   if D <s 0 and C != MIN`,
  {
    functions: {
      /** The signed quotient, rounded. */
      down: { meaning: '(((v %s w) != 0) & ((v ^ w) <s 0)) ? ((v /s w) - 1) : (v /s w)' },
      up: { meaning: '(((v %s w) != 0) & ((v ^ w) >=s 0)) ? ((v /s w) + 1) : (v /s w)' },
    },
  },
);

const REMAINDERS = rules(`
  // Read unsigned, a remainder is either small, or huge because it is negative.
  t@(x %s D) >u C = t <s 0    if (D - 1) >=s 0 and C >=u (D - 1) and ~C >=u (D - 1)
  t@(x %s D) <u C = t >s -1   if (D - 1) >=s 0 and C >=u D and -C >=u (D - 1)

  // By a power of two, it has the low bits of x, and its sign unless those are 0.
  {x %s D} >s 0 = (x & (MIN | (D - 1))) >s 0     if D is a power of two
  {x %s D} <s 0 = (x & (MIN | (D - 1))) >u MIN   if D is a power of two
  for $P in == !=:
    {x %s D} $P C = (x & (MIN | (D - 1))) $P C   if D is a power of two and C >s 0`);

const QUOTIENTS = rules(`
  (D /u y) >u C = y <=u (D /u (C + 1))   if C != -1
  (D /u y) <u C = y >u (D /u C)          if C != 0
  // Any divisor but 1 at least halves.
  for ($P $join) in (== &) (!= |):
    {x /u y} $P C = (x $P C) $join (y $P 1)       if C <s 0
    {x /s y} $P MIN = (x $P MIN) $join (y $P 1)`);

/** The dividends whose quotient by `divisor` is from `low` to `high`, in whole numbers. */
function dividends([low, high]: Interval, divisor: bigint, isExact: boolean): Interval {
  if (divisor < 0n) return dividends([-high, -low], -divisor, isExact);
  // Division rounds towards 0, so the spare dividends lie on the side away from it.
  const spare = isExact ? 0n : divisor - 1n;
  return [low * divisor - (low <= 0n ? spare : 0n), high * divisor + (high >= 0n ? spare : 0n)];
}

/** `x /u 5 == 3` holds for `x` from 15 to 19. */
const BY_CONSTANT = needing(
  ['udiv', 'sdiv'],
  combine(['icmp'], (inst, cx) => {
    const { left, right, details } = inst;
    if (!is(left, 'udiv') && !is(left, 'sdiv')) return false;
    const [divisorBits, boundBits] = [integerValue(left.right), integerValue(right)];
    if (divisorBits === undefined || boundBits === undefined) return false;
    const { predicate } = details;
    const isSigned = left.opcode === 'sdiv';
    const isEquality = isEqualityPredicate(predicate);
    const x = left.left;
    const width = scalarWidth(x.type);
    const [divisor, bound] = [divisorBits, boundBits].map((n) =>
      isSigned ? toSigned(n, width) : n,
    );
    if (divisor >= -1n && divisor <= 1n) return false;
    if (!isEquality && isSignedPredicate(predicate) !== isSigned) return false;

    const [least, greatest] = limitsOf(width, isSigned ? 'signed' : 'unsigned');
    const [first, last] = dividends([bound, bound], divisor, left.has(Flag.exact));
    const isBelow = (predicate[1] === 'l') === divisor > 0n;
    const beside: Interval = isBelow ? [least, first - 1n] : [last + 1n, greatest];
    const [from, to] = isEquality ? [first, last] : beside;
    const [low, high] = [greater(from, least), lesser(to, greatest)];
    const range = IntegerRange.between(width, low, high);
    const passing = predicate === 'ne' ? range.inverse() : range;
    const reason = why`The quotient in ${inst} passes when ${x} is ${passing.toString()}`;
    return cx.replace(inst, reason, (builder) => {
      const constant = (value: bigint): Value => integerOfType(x.type, value);
      const letter = isSigned ? 's' : 'u';
      if (range.isEmpty || range.isFull) return integerOfType(inst.type, passing.isFull);
      const compare = (asked: IntegerPredicate, value: Value, limit: bigint): Value =>
        builder.compare(
          predicate === 'ne' ? inverseIntegerPredicate(asked) : asked,
          value,
          constant(limit),
        );
      if (low === least) return compare(`${letter}lt`, x, high + 1n);
      if (high === greatest) return compare(`${letter}ge`, x, low);
      return compare('ult', builder.binary('add', x, constant(-low), `${x.name}.off`), range.size);
    });
  }),
);

const BY_ANY_DIVISOR = rules(`
  for $P in == !=:
    for ($s $flag) in (u nuw) (s nsw):
      (x /$s[exact] y) $P 0 = x $P 0
      (x /$s[exact] y) $P 1 = x $P y   if x is not a boolean
      {x /$s[exact] y} $P C = (y * C) $P x   if y * C is $flag
  (x /u y) == 0 = y >u x
  (x /u y) != 0 = y <=u x`);

export const PRODUCT_AGAINST_CONSTANT: Combines = [
  PRODUCTS,
  REMAINDERS,
  QUOTIENTS,
  BY_CONSTANT,
  BY_ANY_DIVISOR,
];
