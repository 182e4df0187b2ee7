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
import { deeper, MAX_DEPTH, movedTo, type Query } from './query';

/** At least 1, for the sign bit itself. Known bits count only where the operands tell nothing. */
export function signBitCount(value: Value, query: Query): number {
  if (value.kind !== 'instruction' && value.kind !== 'aggregate')
    return knownBits(value, query).signBits;
  const structural = query.depth < MAX_DEPTH ? countFromOperands(value, deeper(query)) : undefined;
  if (structural === undefined) return knownBits(value, query).signBits;
  const isBitwise = is(value, 'and') || is(value, 'or') || is(value, 'xor');
  return Math.max(structural, isBitwise ? knownBits(value, query).signBits : 1);
}

const MAX_PHI_SIZE = 4;

function countFromOperands(value: Value, query: Query): number | undefined {
  const width = scalarWidth(value.type);
  const fewest = (values: readonly Value[]): number => {
    let count = width;
    for (const each of values) if (count > 1) count = Math.min(count, signBitCount(each, query));
    return count;
  };
  /** The operation costs `lost` of the sign bits of these operands. */
  const remaining = (values: readonly Value[], lost: number): number | undefined => {
    const count = fewest(values) - lost;
    return count >= 1 ? count : undefined;
  };
  if (value.kind === 'aggregate') return fewest(laneSources(value));
  if (value.kind !== 'instruction' || width === 0) return undefined;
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
      return constant === undefined ? undefined : remaining([first], Number(constant));
    case 'sdiv':
      if (!isPositive) return undefined;
      return Math.min(width, signBitCount(first, query) + bitLength(constant) - 1);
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
      return bounds && Math.min(...bounds.map((end) => KnownBits.constant(width, end).signBits));
    }
    case 'abs':
      return remaining([first], 1);
    case 'add':
      // 0 or 1, less one, is -1 or 0.
      if (isAllOnes(second)) {
        const { possibleOnes, isNonNegative } = knownBits(first, query);
        if (possibleOnes <= 1n) return width;
        if (isNonNegative) return signBitCount(first, query);
      }
      return remaining([first, second], 1);
    case 'sub':
      if (isNullValue(first)) {
        const { possibleOnes, isNonNegative } = knownBits(second, query);
        if (isNonNegative) return possibleOnes <= 1n ? width : signBitCount(second, query);
      }
      return remaining([first, second], 1);
    case 'mul': {
      const left = signBitCount(first, query);
      const right = left === 1 || second === first ? left : signBitCount(second, query);
      return right === 1 ? undefined : left + right - width - 1;
    }
    case 'select': {
      const ifTrue = signBitCount(second, query);
      return ifTrue === 1 ? undefined : Math.min(ifTrue, signBitCount(value.operand(2), query));
    }
    case 'extractelement':
    case 'insertelement':
    case 'shufflevector': {
      const count = fewest(laneSources(value));
      return count === 1 ? undefined : count;
    }
    default:
      if (!is(value, 'phi') || value.operandCount > MAX_PHI_SIZE) return undefined;
      return value.incoming.reduce(
        (count, { value: incoming, block }) =>
          count > 1 ? Math.min(count, signBitCount(incoming, movedTo(query, block.last))) : 1,
        width,
      );
  }
}
