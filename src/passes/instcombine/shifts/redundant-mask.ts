/**
 * A mask of variable length, applied before a shift to the left, needs no variable if the two
 * amounts differ by a constant. Often it clears only bits that the shift drops.
 *
 *   (x & ((1 << n) - 1)) << (32 - n) = x << (32 - n)
 */
import { simplifyBinary } from '../../../core/analysis/simplify';
import {
  constantAggregate,
  integerOfType,
  poison,
  type Constant,
} from '../../../core/ir/constants';
import { is } from '../../../core/ir/instruction';
import { scalarType, scalarWidth, type Type } from '../../../core/ir/types';
import { isConstant, type Value } from '../../../core/ir/values';
import { allOnes, fitsUnsigned, toSigned } from '../../../core/numeric/integer';
import { match, uniformInteger } from '../../../core/pattern/match';
import { why } from '../../reason';
import { combine, needing } from '../combine';
import { hasPlainLanes } from '../shared/rebuild';
import { unextended } from './repeated';

/** Each keeps the low `n` bits of `x`, or drops its high `n` bits. */
const MASKINGS = [
  ['((1 << n) + -1) & x', 'keeps'],
  ['~(-1 << n) & x', 'keeps'],
  ['(-1 >>u n) & x', 'drops'],
  ['((-1 << n) >>u n) & x', 'drops'],
  ['(x << n) >>u n', 'drops'],
  ['(x << n) >>s n', 'drops'],
] as const;

export const DROP_MASK = needing(
  ['and', 'lshr', 'ashr', 'trunc'],
  combine(['shl'], (shift, cx) => {
    const { left, right, type } = shift;
    const masked = is(left, 'trunc') && left.hasOneUse ? left.value : left;
    const width = scalarWidth(masked.type);
    for (const [pattern, effect] of MASKINGS) {
      const parts = match(masked, pattern);
      if (!parts) continue;
      const [amount, length] = [unextended(right), unextended(parts.n)];
      const amountWidth = scalarWidth(amount.type);
      const longestSum = BigInt(width + scalarWidth(type) - 2);
      if (amount.type !== length.type || !fitsUnsigned(longestSum, amountWidth)) return false;
      const net = simplifyBinary(effect === 'keeps' ? 'add' : 'sub', amount, length, cx.query);
      if (!net || !isConstant(net) || !hasPlainLanes(net)) return false;
      const mask = lowMasks(net, type, width, (lane) =>
        effect === 'keeps' ? lane : BigInt(width) + toSigned(lane, amountWidth),
      );
      const isNeeded = !match(mask, '-1');
      if (isNeeded && (!masked.hasOneUse || is(masked, 'ashr'))) return false;
      const reason = isNeeded
        ? why`Whatever ${parts.n} is, ${masked} clears the same bits of ${shift}, so a constant mask will do`
        : why`${masked} changes only bits that ${shift} drops`;
      return cx.replace(shift, reason, (builder) => {
        const shifted = builder.binary('shl', builder.cast('trunc', parts.x, type), right);
        return isNeeded ? builder.binary('and', shifted, mask) : shifted;
      });
    }
    return false;
  }),
);

/**
 * In each lane, a mask of as many bits as `lengthFor` makes of that lane of `numbers`. Two amounts
 * below `width` leave it between 0 and twice that, so any other lane was poison.
 */
function lowMasks(
  numbers: Constant,
  type: Type,
  width: number,
  lengthFor: (lane: bigint) => bigint,
): Value {
  const maskFor = (lane: Constant, laneType: Type): Constant => {
    const number = uniformInteger(lane);
    const length = number === undefined ? -1 : Number(lengthFor(number));
    if (length < 0 || length > 2 * width) return poison(laneType);
    return integerOfType(laneType, allOnes(Math.min(length, scalarWidth(type))));
  };
  if (numbers.kind !== 'aggregate') return maskFor(numbers, type);
  return constantAggregate(
    type,
    numbers.operands.map((lane) => maskFor(lane, scalarType(type))),
  );
}
