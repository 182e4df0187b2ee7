/** Two shifts in the same direction are one, by the sum of their amounts. */
import { simplifyBinary } from '../../../core/analysis/simplify';
import { foldCompare } from '../../../core/ir/fold';
import { integerOfType } from '../../../core/ir/constants';
import { is, isBinary } from '../../../core/ir/instruction';
import { scalarWidth } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { fitsUnsigned } from '../../../core/numeric/integer';
import { isImmediate, match, uniformInteger } from '../../../core/pattern/match';
import { why } from '../../reason';
import { combine, rules } from '../combine';

export const SHIFT_OPCODES = ['shl', 'lshr', 'ashr'] as const;

/** An amount is the same in any width. */
export function unextended(amount: Value): Value {
  return is(amount, 'zext') ? amount.value : amount;
}

/** The amounts may be variables, as in `(x << n) << (7 - n)`, and a `trunc` may lie between. */
export const JOIN_SHIFTS = combine(SHIFT_OPCODES, (outer, cx) => {
  const { opcode, left, right, type } = outer;
  const inner = is(left, 'trunc') ? left.value : left;
  if (!isBinary(inner) || inner.opcode !== opcode) return false;
  const [first, second] = [unextended(inner.right), unextended(right)];
  const width = scalarWidth(inner.type);
  const longestSum = BigInt(width + scalarWidth(type) - 2);
  if (first.type !== second.type || !fitsUnsigned(longestSum, scalarWidth(first.type)))
    return false;
  const isTruncated = inner !== left;
  if (isTruncated && !left.hasOneUse && !right.hasOneUse) return false;
  const sum = simplifyBinary('add', second, first, cx.query);
  if (!sum || !isImmediate(sum)) return false;
  const isInRange = foldCompare('ule', sum, integerOfType(sum.type, width - 1));
  if (!isInRange || !match(isInRange, 'true')) return false;
  // The bits that the `trunc` cuts off would come back, unless only the sign is left.
  if (isTruncated && opcode !== 'shl' && uniformInteger(sum) !== BigInt(width - 1)) return false;
  return cx.replace(outer, why`${inner} and ${outer} together shift by ${sum}`, (builder) => {
    const amount = builder.cast('zext', sum, inner.type);
    const flags = isTruncated ? 0 : inner.flags & outer.flags;
    return builder.cast('trunc', builder.binary(opcode, inner.left, amount, '', flags), type);
  });
});

export const SHIFT_CONSTANT_FIRST = rules(`
  for ($op $flags) in (<< nuw?,nsw?) (>>u exact?) (>>s exact?):
    (K1 $op n) $op K2 = (K1 $op K2) $op[$flags] n
`);

/** A shift distributes over logic, and a left one over sums, so it can reach an earlier shift. */
export const JOIN_THROUGH_OPERATION = rules(`
  for ($shift $op) in (<< &) (<< |) (<< ^) (<< +) (<< -) (>>u &) (>>u |) (>>u ^) (>>s &) (>>s |) (>>s ^):
    {t@(x $shift K1) $op y} $shift K2 = (x $shift (K1 + K2)) $op (y $shift K2)
      if either t has one use or y is a constant
      and (K1 + K2) <u width(x) and K1 <u width(x)
  {y - t@(x << K1)} << K2 = b - a
    if either t has one use or y is a constant
    and (K1 + K2) <u width(x) and K1 <u width(x)
    where a = x << (K1 + K2), b = y << K2
`);
