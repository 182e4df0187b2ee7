/** Whether a value is a power of two. */
import { Flag, NO_WRAP } from '../../ir/flags';
import { is, type Instruction, type Phi } from '../../ir/instruction';
import { match, uniformInteger } from '../../pattern/match';
import { operatorOf } from '../../ir/operation';
import { scalarWidth } from '../../ir/types';
import { isConstant, type Value } from '../../ir/values';
import { isPowerOfTwo, signedMin } from '../../numeric/integer';
import { factsAbout, type Fact } from './assumptions';
import { comparisonOf } from './comparison';
import { knownBits } from './known-bits';
import { laneSources } from './lanes';
import { alongEdge, deeper, MAX_DEPTH, type Query } from './query';
import { recurrenceOf } from './recurrence';
import { isNeverUndef } from '../poison';

/** Whether exactly one bit is set; or with `orZero`, at most one. */
export function isKnownPowerOfTwo(value: Value, query: Query, orZero = false): boolean {
  if (isConstant(value)) {
    const lanes = (value.kind === 'aggregate' ? laneSources(value) : [value]).map(uniformInteger);
    return lanes.every((lane) => lane !== undefined && (isPowerOfTwo(lane) || (orZero && !lane)));
  }
  if (orZero && scalarWidth(value.type) === 1) return true;
  const isAssumed = factsAbout(value, query).some((fact) => countsOnes(fact, value, orZero));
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
      if (lowest && isNeverUndef(lowest.x)) return orZero || knownBits(lowest.x, inner).one !== 0n;
      return orZero && (isPower(a) || isPower(b));
    }
    case 'add':
      return isSumPowerOfTwo(value, inner, orZero);
    case 'vscale':
      return value.parent?.fn.attributes.fn.get('vscale_range') !== undefined;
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
      if (staysPowerOfTwo(value, inner, orZero)) return true;
      return value.incoming.every(({ value: incoming, block }) => {
        if (incoming === value) return true;
        return isKnownPowerOfTwo(incoming, alongEdge(query, block.last), orZero);
      });
  }
}

function countsOnes({ condition, holds }: Fact, value: Value, orZero: boolean): boolean {
  const comparison = comparisonOf(condition, holds);
  if (!comparison || !match(comparison.left, 'ctpop(x)', { x: value })) return false;
  const { predicate, right } = comparison;
  const count = uniformInteger(right);
  return predicate === 'eq' ? count === 1n : orZero && predicate === 'ult' && count === 2n;
}

/** Adding a power of two to itself or to 0 gives another, unless the bit falls off the top. */
function isSumPowerOfTwo(sum: Instruction, query: Query, orZero: boolean): boolean {
  if (match(sum, '(-1 >>u x) + 1') && (orZero || sum.has(Flag.nuw))) return true;
  if (!orZero && !(sum.flags & NO_WRAP)) return false;
  const doubled = match(sum, '(x & y) + x');
  if (doubled && isKnownPowerOfTwo(doubled.x, query, orZero)) return true;
  const [a, b] = sum.operands.map((operand) => knownBits(operand, query));
  return isPowerOfTwo(a.possibleOnes | b.possibleOnes) && (orZero || (a.one | b.one) !== 0n);
}

/** For a loop's variable that starts as a power of two, and whose bit each round only moves. */
function staysPowerOfTwo(phi: Phi, query: Query, orZero: boolean): boolean {
  const recurrence = recurrenceOf(phi);
  if (!recurrence) return false;
  const { start, step, update, entry, latch } = recurrence;
  if (!isKnownPowerOfTwo(start, { ...query, at: entry }, orZero)) return false;
  const keepsBit = orZero || (update.flags & (NO_WRAP | Flag.exact)) !== 0;
  const sign = signedMin(scalarWidth(phi.type));
  const isPositive = (uniformInteger(start) ?? sign) < sign;
  switch (update.opcode) {
    case 'shl':
    case 'lshr':
    case 'ashr':
      return keepsBit && (isPositive || update.opcode !== 'ashr');
    case 'mul':
      return keepsBit && isKnownPowerOfTwo(step, { ...query, at: latch }, orZero);
    case 'udiv':
    case 'sdiv':
      if (!keepsBit || (!isPositive && update.opcode === 'sdiv')) return false;
      return isKnownPowerOfTwo(step, { ...query, at: latch });
    default:
      return false;
  }
}
