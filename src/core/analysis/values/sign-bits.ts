/** How many of a value's highest bits copy its sign bit: 25 for an `i8` extended to `i32`. */
import { integerValue, isAllOnes, isNullValue } from '../../ir/constants';
import { is } from '../../ir/instruction';
import { operatorOf } from '../../ir/operation';
import { scalarWidth } from '../../ir/types';
import type { Value } from '../../ir/values';
import { bitLength, signedMin } from '../../numeric/integer';
import { KnownBits } from '../../numeric/known-bits';
import { clampRange } from './intrinsic-range';
import { knownBits } from './known-bits';
import { laneSources } from './lanes';
import { deeper, MAX_DEPTH, type Query } from './query';

/** At least 1, for the sign bit itself. */
export function signBitCount(value: Value, query: Query): number {
  const structural = query.depth < MAX_DEPTH ? countFromOperands(value, deeper(query)) : 1;
  return Math.max(structural, knownBits(value, query).signBits);
}

const MAX_PHI_SIZE = 4;

function countFromOperands(value: Value, query: Query): number {
  const width = scalarWidth(value.type);
  const fewest = (values: readonly Value[]): number => {
    let count = width;
    for (const each of values) if (count > 1) count = Math.min(count, signBitCount(each, query));
    return count;
  };
  if (value.kind === 'aggregate') return fewest(laneSources(value));
  if (value.kind !== 'instruction' || width === 0) return 1;
  const [first, second] = value.operands;
  const constant = second && integerValue(second);
  const isPositive = constant !== undefined && constant > 0n && constant < signedMin(width);
  switch (operatorOf(value)) {
    case 'sext':
    case 'trunc':
      return signBitCount(first, query) + width - scalarWidth(first.type);
    case 'ashr':
      return Math.min(width, signBitCount(first, query) + Number(constant ?? 0));
    case 'shl':
      return constant === undefined ? 1 : signBitCount(first, query) - Number(constant);
    case 'sdiv':
      return isPositive ? Math.min(width, signBitCount(first, query) + bitLength(constant) - 1) : 1;
    case 'srem':
      return Math.max(
        signBitCount(first, query),
        isPositive ? width - bitLength(constant - 1n) : 1,
      );
    case 'and':
    case 'or':
    case 'xor':
      return fewest([first, second]);
    case 'smin':
    case 'smax': {
      const bounds = clampRange(value)?.bounds('signed');
      if (!bounds) return fewest([first, second]);
      return Math.min(...bounds.map((bound) => KnownBits.constant(width, bound).signBits));
    }
    case 'abs':
      return signBitCount(first, query) - 1;
    case 'add':
      // 0 or 1, less one, is -1 or 0.
      if (isAllOnes(second) && knownBits(first, query).possibleOnes <= 1n) return width;
      return fewest([first, second]) - 1;
    case 'sub':
      if (isNullValue(first)) {
        const { possibleOnes, isNonNegative } = knownBits(second, query);
        if (isNonNegative) return possibleOnes <= 1n ? width : signBitCount(second, query);
      }
      return fewest([first, second]) - 1;
    case 'mul':
      return signBitCount(first, query) + signBitCount(second, query) - width - 1;
    case 'select':
      return fewest(value.operands.slice(1));
    case 'extractelement':
    case 'insertelement':
    case 'shufflevector':
      return fewest(laneSources(value));
    default:
      if (!is(value, 'phi') || value.operandCount > MAX_PHI_SIZE) return 1;
      return value.incoming.reduce(
        (count, { value: incoming, block }) =>
          count > 1 ? Math.min(count, signBitCount(incoming, { ...query, at: block.last })) : 1,
        width,
      );
  }
}
