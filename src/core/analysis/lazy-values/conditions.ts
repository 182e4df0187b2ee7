/**
 * What the outcome of a test says about a value.
 *
 *   %t = add i8 %x, -10
 *   %c = icmp ult i8 %t, 5       where %c is true, %x is from 10 to 14
 */
import { integerOfType, isUndefOrPoison } from '../../ir/constants';
import { Flag } from '../../ir/flags';
import {
  is,
  type Instruction,
  type InstructionOf,
  type IntegerCompare,
} from '../../ir/instruction';
import { operatorOf } from '../../ir/operation';
import { isEqualityPredicate, isSignedPredicate } from '../../ir/predicates';
import { pointerSizedType } from '../../ir/type-layout';
import { scalarWidth } from '../../ir/types';
import { isConstant, type Value } from '../../ir/values';
import { allOnes, wrap, type IntegerPredicate } from '../../numeric/integer';
import { checkedOperation } from '../../numeric/integer-intrinsics';
import { KnownBits } from '../../numeric/known-bits';
import { IntegerRange, lesser, limitsOf } from '../../numeric/range';
import { rangeWithoutOverflow, resizeRange } from '../../numeric/range-arithmetic';
import { complementedValue, logicalOperands } from '../../pattern/match';
import { present } from '../../support/invariant';
import {
  both,
  exactly,
  excluding,
  inRange,
  meet,
  OVERDEFINED,
  rangeOf,
  type LatticeValue,
} from '../lattice/value';
import { comparisonOf, mirrored, type Comparison } from '../values/comparison';
import { MAX_DEPTH } from '../values/query';
import { seenBy, type Search } from './search';

/** What `value` can be where `condition` has the outcome `holds`. */
export function* givenCondition(value: Value, condition: Value, holds: boolean, depth = 0): Search {
  if (condition.kind !== 'instruction') return OVERDEFINED;
  if (condition.opcode === 'icmp') return yield* givenComparison(value, condition, holds);
  if (condition.opcode === 'trunc') return givenLowBit(value, condition, holds);
  if (condition.opcode === 'extractvalue') return givenOverflow(value, condition, holds);
  if (depth + 1 === MAX_DEPTH) return OVERDEFINED;

  const inverted = complementedValue(condition);
  if (inverted) return yield* givenCondition(value, inverted, !holds, depth + 1);
  const conjuncts = logicalOperands(condition, 'and');
  const sides = conjuncts ?? logicalOperands(condition, 'or');
  if (!sides) return OVERDEFINED;
  const first = yield* givenCondition(value, sides[0], holds, depth + 1);
  const second = yield* givenCondition(value, sides[1], holds, depth + 1);
  // A true `and` and a false `or` settle both sides. The other outcomes settle only one of them.
  return (conjuncts !== undefined) === holds ? both(first, second) : meet(first, second);
}

function* givenComparison(value: Value, compare: IntegerCompare, holds: boolean): Search {
  const comparison = present(comparisonOf(compare, holds), 'a comparison');
  const { predicate, left, right } = comparison;
  if (left === value && isConstant(right) && isEqualityPredicate(predicate)) {
    if (predicate === 'eq') return exactly(right);
    if (!isUndefOrPoison(right)) return excluding(right);
  }
  if (value.type.kind !== 'integer') return OVERDEFINED;

  for (const side of [comparison, mirrored(comparison)]) {
    const offset = offsetFrom(value, side);
    if (offset === undefined) continue;
    const bound = rangeOf(yield seenBy(compare, side.right), value.type);
    return inRange(IntegerRange.whereSome(side.predicate, bound).shiftedBy(-offset));
  }
  if (right.kind === 'int' && left.kind === 'instruction' && left.operandCount > 0) {
    const range = left.operand(0) === value && sourceRange(left, predicate, right.value);
    if (range) return inRange(range);
  }
  if (!isEqualityPredicate(predicate) || !isDifference(value, left, right)) return OVERDEFINED;
  return inRange(IntegerRange.where(predicate, 0n, value.type.width));
}

/** `C`, if the comparison is as good as one that has `value + C` on its left. */
function offsetFrom(value: Value, { predicate, left }: Comparison): bigint | undefined {
  if (left === value) return 0n;
  const [ahead, behind] = [addend(left, value), addend(value, left)];
  if (ahead !== undefined) return ahead;
  if (behind !== undefined) return -behind;
  // `x | y` is at least `x`, and `x & y` at most.
  const bounding = predicate.startsWith('ul') ? 'or' : predicate.startsWith('ug') && 'and';
  if (!bounding || !is(left, bounding)) return undefined;
  return left.left === value || left.right === value ? 0n : undefined;
}

/** `C`, if `sum` is `term + C`. */
function addend(sum: Value, term: Value): bigint | undefined {
  const adds = is(sum, 'add') || (is(sum, 'or') && sum.has(Flag.disjoint));
  return adds && sum.left === term && sum.right.kind === 'int' ? sum.right.value : undefined;
}

function isDifference(value: Value, a: Value, b: Value): boolean {
  if (!is(value, 'sub')) return false;
  const [x, y] = value.operands.map((operand) => {
    if (!is(operand, 'ptrtoint') && !is(operand, 'ptrtoaddr')) return operand;
    const { layout } = operand.fn.module;
    return pointerSizedType(layout, operand.value.type) === operand.type ? operand.value : operand;
  });
  return (x === a && y === b) || (x === b && y === a);
}

/** The range of the first operand of `inst`, given that `inst predicate bound` holds. */
function sourceRange(
  inst: Instruction,
  predicate: IntegerPredicate,
  bound: bigint,
): IntegerRange | undefined {
  const width = scalarWidth(inst.operand(0).type);
  const results = IntegerRange.where(predicate, bound, scalarWidth(inst.type));
  const [least, most] = results.bounds('unsigned');
  const second = inst.operandCount > 1 ? inst.operand(1) : undefined;
  const constant = second?.kind === 'int' ? second.value : undefined;
  const operator = operatorOf(inst);
  if (operator === 'trunc' && inst.has(Flag.nuw)) return resizeRange('zext', results, width);
  if (operator === 'trunc' || operator === 'urem') {
    return IntegerRange.between(width, least, allOnes(width));
  }
  if (operator === 'ctpop') {
    const [fewest, ones] = [least, most].map((count) => Number(lesser(count, BigInt(width))));
    return IntegerRange.between(width, allOnes(fewest), allOnes(width) ^ allOnes(width - ones));
  }
  if (constant === undefined) return undefined;
  if (operator === 'and' && isEqualityPredicate(predicate)) {
    return maskedRange(width, constant, predicate, bound);
  }
  if (operator !== 'ashr' || !isSignedPredicate(predicate) || constant >= width) return undefined;
  const [low, high] = results.bounds('signed');
  const [bottom, top] = limitsOf(width, 'signed');
  const first = low === bottom ? bottom : low << constant;
  const last = high === top ? top : ((high + 1n) << constant) - 1n;
  const fits = first >= bottom && last <= top && first <= last;
  return fits ? IntegerRange.between(width, first, last) : undefined;
}

/** The values of `x` for which `(x & mask) predicate bits` can hold. */
function maskedRange(
  width: number,
  mask: bigint,
  predicate: 'eq' | 'ne',
  bits: bigint,
): IntegerRange {
  if (predicate === 'eq') return new KnownBits(width, mask & ~bits, mask & bits).range();
  if ((mask & bits) !== bits) return IntegerRange.full(width);
  if (mask === 0n) return IntegerRange.empty(width);
  // The values from `bits` on that differ from it only below the mask are ruled out.
  return IntegerRange.halfOpen(width, wrap(bits + (mask & -mask), width), bits);
}

/** `trunc x to i1` is a test of the lowest bit. */
function givenLowBit(value: Value, trunc: Instruction, holds: boolean): LatticeValue {
  if (trunc.operand(0) !== value) return OVERDEFINED;
  if (trunc.has(Flag.nuw)) return exactly(integerOfType(value.type, holds));
  return excluding(integerOfType(value.type, holds ? 0 : -1));
}

/** For the flag of `uadd.with.overflow(value, C)` and its kin. */
function givenOverflow(
  value: Value,
  flag: InstructionOf<'extractvalue'>,
  holds: boolean,
): LatticeValue {
  const call = flag.operand(0);
  const checked = is(call, 'call') && checkedOperation(operatorOf(call));
  if (!checked || flag.details.positions[0] !== 1) return OVERDEFINED;
  const [left, right] = call.args;
  if (left !== value || right.kind !== 'int') return OVERDEFINED;
  const { operation, signedness } = checked;
  const safe = rangeWithoutOverflow(operation, signedness, right.value, right.type.width);
  return inRange(holds ? safe.inverse() : safe);
}
