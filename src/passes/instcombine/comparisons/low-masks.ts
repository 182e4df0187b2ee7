/** `x` has no bits outside a mask such as 0b00111 just when it is at most that mask. */
import { laneSources } from '../../../core/analysis/values/lanes';
import { isKnownPowerOfTwo } from '../../../core/analysis/values/power-of-two';
import { deeper, MAX_DEPTH, type Query } from '../../../core/analysis/values/query';
import { operatorOf } from '../../../core/ir/operation';
import { scalarWidth } from '../../../core/ir/types';
import { isConstant, type Value } from '../../../core/ir/values';
import { wrap } from '../../../core/numeric/integer';
import { complementedValue, match, uniformInteger } from '../../../core/pattern/match';
import { rules } from '../combine';

/** Whether the ones of a value, if it has any, are all in one run at this end. */
function isMask(value: Value, end: 'low' | 'high', query: Query): boolean {
  const width = scalarWidth(value.type);
  if (isConstant(value)) {
    return (value.kind === 'aggregate' ? laneSources(value) : [value]).every((lane) => {
      const bits = uniformInteger(lane);
      const low = end === 'low' ? bits : bits === undefined ? bits : wrap(~bits, width);
      return low !== undefined && (low & (low + 1n)) === 0n;
    });
  }
  if (width === 1) return true;
  if (value.kind !== 'instruction' || query.depth >= MAX_DEPTH) return false;
  const inner = deeper(query);
  const [a, b, c] = value.operands;
  const isLow = end === 'low';
  const isAlike = (operand: Value): boolean => isMask(operand, end, inner);
  const isOpposite = (operand: Value): boolean => isMask(operand, isLow ? 'high' : 'low', inner);
  const isAroundPower = (shape: string): boolean => {
    const parts = match(value, shape);
    return parts !== undefined && isKnownPowerOfTwo(parts.x, inner, true);
  };
  switch (operatorOf(value)) {
    case 'sext':
    case 'ashr':
      return isAlike(a);
    case 'zext':
    case 'lshr':
      return isLow && isAlike(a);
    case 'shl':
      return !isLow && isAlike(a);
    case 'bitreverse':
      return isOpposite(a);
    case 'or':
      return (!isLow && match(value, 'x | -x') !== undefined) || (isAlike(b) && isAlike(a));
    case 'and':
    case 'umin':
    case 'umax':
    case 'smin':
    case 'smax':
      return isAlike(b) && isAlike(a);
    case 'select':
      return isAlike(b) && isAlike(c);
    case 'xor': {
      const inverse = complementedValue(value);
      if (inverse) return isOpposite(inverse);
      return match(value, isLow ? 'x ^ (x + -1)' : 'x ^ -x') !== undefined;
    }
    case 'add':
      return isLow && isAroundPower('x + -1');
    case 'sub':
      return !isLow && isAroundPower('-x');
    default:
      return false;
  }
}

export const LEAST_BLOCK = rules(`
  // Rounded down to a multiple, x is MIN if it is less than the next one.
  (x & K) == MIN = x <s (MIN - K)    if (~K & -K) == 0
  (x & K) != MIN = x >=s (MIN - K)   if (~K & -K) == 0`);

export const LOW_MASKS = rules(
  `
  // As a K, a constant mask may have lanes of poison.
  for $m in K m:
    for ($P $Q) in (== <=u) (>=u <=u) (!= >u) (<u >u):
      (x & $m) $P x = x $Q[in order] $m   if $m is a low mask or zero
    for ($P $Q) in (>=s <=s) (<s >s):
      (x & $m) $P x = x $Q[in order] $m   if $m is a low mask or zero and $m >=s 0
  // The other way round, x has all the bits of a high mask when it is at least that mask.
  for ($P $Q) in (== <=u) (>=u <=u) (!= >u) (<u >u):
    (x & m) $P m = m $Q[in order] x   if m is a high mask or zero
  for ($P $Q) in (>=s <=s) (<s >s):
    (x & m) $P m = m $Q[in order] x   if m is a high mask or zero and m != 0
  for ($P $Q) in (== <=u) (!= >u):
    {x & K} $P 0 = x $Q ~K                       if K is a high mask or zero
    {x & m} $P 0 = x $Q[in order] inverted(m)    if m is a high mask or zero and m is free to invert
    {x | m} $P -1 = inverted(x) $Q[in order] m   if m is a low mask or zero and x is free to invert`,
  {
    phrases: {
      'is a low mask or zero': {
        meaning: '(v & (v + 1)) == 0',
        test: (value, query) => isMask(value, 'low', query),
      },
      'is a high mask or zero': {
        meaning: '(~v & -v) == 0',
        test: (value, query) => isMask(value, 'high', query),
      },
    },
  },
);
