/** The bits of a value that a condition shows, once it is known to hold. */
import { isNullValue } from '../../ir/constants';
import { Flag } from '../../ir/flags';
import { is, isBinary, type BinaryInstruction } from '../../ir/instruction';
import { scalarWidth } from '../../ir/types';
import type { Value } from '../../ir/values';
import { allOnes, isPowerOfTwo, type IntegerPredicate } from '../../numeric/integer';
import { KnownBits } from '../../numeric/known-bits';
import { IntegerRange } from '../../numeric/range';
import { complementedValue, logicalOperands, uniformInteger } from '../../pattern/match';
import type { Fact } from './branch-index';
import { comparisonOf } from './comparison';
import { MAX_DEPTH } from './query';

/** From conditions such as `value <u 8` and `(value & 3) == 0`, and any `&&` and `||` of them. */
export function bitsFromFact(value: Value, fact: Fact, width: number, depth = 0): KnownBits {
  const { condition, holds } = fact;
  const unknown = KnownBits.unknown(width);
  if (condition === value) return KnownBits.constant(width, BigInt(holds));
  const comparison = comparisonOf(condition, holds);
  if (comparison) {
    const { predicate, left, right } = comparison;
    const bound = isNullValue(right) ? 0n : uniformInteger(right);
    return bound === undefined ? unknown : bitsFromTest(value, width, [left, predicate, bound]);
  }
  if (is(condition, 'trunc') && condition.value === value) {
    if (condition.has(Flag.nuw)) return KnownBits.constant(width, BigInt(holds));
    return holds ? unknown.withOnes(1n) : unknown.withZeros(1n);
  }
  if (depth >= MAX_DEPTH) return unknown;
  const from = (part: Value, outcome = holds): KnownBits =>
    bitsFromFact(value, { condition: part, holds: outcome }, width, depth + 1);
  const inverted = complementedValue(condition);
  if (inverted) return from(inverted, !holds);
  const all = logicalOperands(condition, holds ? 'and' : 'or');
  if (all) return from(all[0]).both(from(all[1]));
  const some = logicalOperands(condition, holds ? 'or' : 'and');
  return some ? from(some[0]).either(from(some[1])) : unknown;
}

type Test = readonly [tested: Value, predicate: IntegerPredicate, bound: bigint];

function bitsFromTest(value: Value, width: number, test: Test): KnownBits {
  const [tested, predicate, bound] = test;
  if (tested === value) return KnownBits.ofRange(IntegerRange.where(predicate, bound, width));
  if (is(tested, 'trunc') && tested.value === value) {
    const low = bitsFromTest(tested, scalarWidth(tested.type), test);
    return tested.has(Flag.nuw) ? low.resized(width) : new KnownBits(width, low.zero, low.one);
  }
  const unknown = KnownBits.unknown(width);
  if (!isBinary(tested)) return unknown;
  if (tested.left !== value && (tested.right !== value || !tested.info.commutative)) return unknown;
  const other = uniformInteger(tested.right);
  if (predicate === 'eq') return bitsFromEquality(tested, KnownBits.constant(width, bound), other);
  if (predicate !== 'ne') return bitsFromOrder(tested, predicate, bound, other);
  const isBitTest = tested.opcode === 'and' && bound === 0n && isPowerOfTwo(other ?? 0n);
  return isBitTest ? unknown.withOnes(other ?? 0n) : unknown;
}

/** The bits of `x`, if `x op other` has the bits `result`. */
function bitsFromEquality(
  { opcode }: BinaryInstruction,
  result: KnownBits,
  other: bigint | undefined,
): KnownBits {
  const { width, zero, one } = result;
  if (opcode === 'and') return new KnownBits(width, zero & (other ?? 0n), one);
  if (opcode === 'or') return new KnownBits(width, zero, one & ~(other ?? -1n));
  if (other === undefined || other >= width) return KnownBits.unknown(width);
  if (opcode === 'shl') return result.rearranged((bits) => bits >> other);
  const shiftsRight = opcode === 'lshr' || opcode === 'ashr';
  return shiftsRight ? result.rearranged((bits) => bits << other) : KnownBits.unknown(width);
}

function bitsFromOrder(
  tested: BinaryInstruction,
  predicate: IntegerPredicate,
  bound: bigint,
  other: bigint | undefined,
): KnownBits {
  const { opcode } = tested;
  const width = scalarWidth(tested.type);
  const range = IntegerRange.where(predicate, bound, width);
  const isSum = other !== undefined && (opcode === 'add' || tested.has(Flag.disjoint));
  const bits = isSum ? KnownBits.ofRange(range.shiftedBy(-other)) : KnownBits.unknown(width);
  // A lower bound of something smaller than `x` is one of `x` too, and the other way round.
  const isSmaller = opcode === 'and' || (opcode === 'sub' && tested.has(Flag.nuw));
  const isLarger = opcode === 'or' || (opcode === 'add' && tested.has(Flag.nuw));
  const [low, high] = range.bounds('unsigned');
  if (isSmaller && predicate.startsWith('ug'))
    return bits.both(KnownBits.ofRange(IntegerRange.between(width, low, allOnes(width))));
  if (isLarger && predicate.startsWith('ul'))
    return bits.both(KnownBits.ofRange(IntegerRange.between(width, 0n, high)));
  return bits;
}
