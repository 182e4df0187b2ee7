/** Whether a value is a power of two. */
import { Flag, NO_WRAP } from '../../ir/flags';
import { is } from '../../ir/instruction';
import { match, uniformInteger } from '../../pattern/match';
import { operatorOf } from '../../ir/operation';
import { scalarWidth } from '../../ir/types';
import { isConstant, type Value } from '../../ir/values';
import { isPowerOfTwo } from '../../numeric/integer';
import { assumedFacts } from './assumptions';
import { knownBits } from './known-bits';
import { laneSources } from './lanes';
import { alongEdge, deeper, MAX_DEPTH, type Query } from './query';

/** Whether exactly one bit is set; or with `orZero`, at most one. */
export function isKnownPowerOfTwo(value: Value, query: Query, orZero = false): boolean {
  if (isConstant(value)) {
    const lanes = (value.kind === 'aggregate' ? laneSources(value) : [value]).map(uniformInteger);
    return lanes.every((lane) => lane !== undefined && (isPowerOfTwo(lane) || (orZero && !lane)));
  }
  if (orZero && scalarWidth(value.type) === 1) return true;
  const isAssumed = assumedFacts(value, query).some(
    ({ condition, holds }) => holds && match(condition, 'ctpop(x) == 1', { x: value }),
  );
  if (isAssumed || match(value, '1 << x') || match(value, 'MIN >>u x')) return true;
  if (value.kind !== 'instruction' || query.depth >= MAX_DEPTH) return false;
  const inner = deeper(query);
  const [a, b, c] = value.operands;
  const isPower = (operand: Value): boolean => isKnownPowerOfTwo(operand, inner, orZero);
  switch (operatorOf(value)) {
    case 'zext':
    case 'bswap':
    case 'bitreverse':
      return isPower(a);
    case 'trunc':
    case 'shl':
    case 'lshr':
      return (orZero || (value.flags & (NO_WRAP | Flag.exact)) !== 0) && isPower(a);
    case 'udiv':
      return value.has(Flag.exact) && isPower(a);
    case 'mul':
      return isPower(a) && isPower(b) && (orZero || (value.flags & NO_WRAP) !== 0);
    case 'and': {
      const lowest = match(value, 'x & -x');
      if (lowest) return orZero || knownBits(lowest.x, inner).one !== 0n;
      return orZero && (isPower(a) || isPower(b));
    }
    case 'select':
      return isPower(b) && isPower(c);
    case 'umin':
    case 'umax':
    case 'smin':
    case 'smax':
      return isPower(a) && isPower(b);
    case 'fshl':
    case 'fshr':
      return a === b && isPower(a);
    default:
      if (!is(value, 'phi')) return false;
      return value.incoming.every(({ value: incoming, block }) => {
        if (incoming === value) return true;
        return isKnownPowerOfTwo(incoming, alongEdge(query, block.last), orZero);
      });
  }
}
