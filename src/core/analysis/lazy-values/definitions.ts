/** What an instruction can give, from what its operands can be where it stands. */
import { isAllOnes, isNullValue } from '../../ir/constants';
import { Flag } from '../../ir/flags';
import {
  is,
  isBinary,
  type BinaryInstruction,
  type CallLike,
  type Instruction,
  type InstructionOf,
  type Select,
} from '../../ir/instruction';
import { isFloatOpcode } from '../../ir/opcodes';
import { operatorOf } from '../../ir/operation';
import { scalarType, scalarWidth } from '../../ir/types';
import { isConstant, type Value } from '../../ir/values';
import { checkedOperation } from '../../numeric/integer-intrinsics';
import { IntegerRange } from '../../numeric/range';
import { absoluteRange, computeRange, resizeRange } from '../../numeric/range-arithmetic';
import {
  both,
  inRange,
  meet,
  nonNull,
  OVERDEFINED,
  rangeOf,
  UNKNOWN,
  type LatticeValue,
} from '../lattice/value';
import { isNeverUndef } from '../poison';
import { simplifyInstruction } from '../simplify';
import { declaredRange } from '../values/assumptions';
import { asExtremum } from '../values/extremum';
import { intrinsicRange, RANGED_INTRINSICS } from '../values/intrinsic-range';
import { isKnownNonZero } from '../values/non-zero';
import { noWrapOf, queryByDefinition } from '../values/query';
import { constantRange } from '../values/value-range';
import { givenCondition } from './conditions';
import { atFirstSight, seenBy, type Search } from './search';

/**
 * What the answers are used for. A maximum that is written as a `select` on undef may give either
 * arm. To settle a comparison we may pick the one that suits, but not to promise `nsw`.
 */
export type Purpose = 'comparisons' | 'promises';

/** What `range(...)` and `!range` say. */
export function asDeclared(value: Value): LatticeValue {
  const range = scalarType(value.type).kind === 'integer' ? declaredRange(value) : undefined;
  return range ? inRange(range) : OVERDEFINED;
}

/** For anything but a phi. */
export function* resultOf(inst: Instruction, purpose: Purpose): Search {
  const { type } = inst;
  if (inst.opcode === 'select') return yield* resultOfSelect(inst, purpose);
  if (type.kind === 'pointer') {
    return isKnownNonZero(inst, queryByDefinition(inst.fn.module.layout))
      ? nonNull(type)
      : OVERDEFINED;
  }
  if (scalarType(type).kind !== 'integer') return OVERDEFINED;
  if (isBinary(inst)) return yield* resultOfBinary(inst);
  switch (inst.opcode) {
    case 'trunc':
    case 'zext':
    case 'sext': {
      let range = yield* rangeFor(inst, inst.value);
      if (inst.has(Flag.nuw)) {
        range = range.intersect(
          resizeRange('zext', IntegerRange.full(scalarWidth(type)), range.width),
        );
      }
      return inRange(resizeRange(inst.opcode, range, scalarWidth(type)));
    }
    case 'insertelement': {
      const lane = yield seenBy(inst, inst.operand(1));
      const others = yield seenBy(inst, inst.operand(0));
      return lane.kind === 'constant' ? OVERDEFINED : meet(lane, others);
    }
    case 'extractvalue':
      return yield* resultOfField(inst);
    case 'call':
      return yield* resultOfCall(inst);
    default:
      return asDeclared(inst);
  }
}

function* rangeFor(user: Instruction, operand: Value): Search<IntegerRange> {
  return rangeOf(yield seenBy(user, operand), operand.type);
}

function* resultOfBinary(inst: BinaryInstruction): Search {
  const { opcode, left, right } = inst;
  if (isFloatOpcode(opcode)) return OVERDEFINED;
  const compute = (a: IntegerRange, b: IntegerRange): IntegerRange =>
    computeRange(opcode, a, b, noWrapOf(inst.flags));
  const a = yield* rangeFor(inst, left);
  const byRight = forEachArm(right, left, a, compute);
  if (byRight) return inRange(byRight);
  const b = yield* rangeFor(inst, right);
  return inRange(forEachArm(left, right, b, (x, y) => compute(y, x)) ?? compute(a, b));
}

/** In `%x - (%x < 10 ? 0 : 10)` each constant meets only those values of `%x` that choose it. */
function forEachArm(
  select: Value,
  other: Value,
  range: IntegerRange,
  compute: (other: IntegerRange, arm: IntegerRange) => IntegerRange,
): IntegerRange | undefined {
  if (!is(select, 'select')) return undefined;
  const { condition, trueValue, falseValue } = select;
  if (!isConstant(trueValue) || !isConstant(falseValue) || !isNeverUndef(condition))
    return undefined;
  const [ifTrue, ifFalse] = [trueValue, falseValue].map((arm, index) => {
    const known = atFirstSight(givenCondition(other, condition, index === 0));
    return compute(range.intersect(rangeOf(known, other.type)), constantRange(arm));
  });
  return ifTrue.union(ifFalse);
}

function* resultOfSelect(select: Select, purpose: Purpose): Search {
  const { condition, trueValue, falseValue, type } = select;
  const ifTrue = yield seenBy(select, trueValue);
  const ifFalse = yield seenBy(select, falseValue);
  if (ifTrue.kind === 'range' || ifFalse.kind === 'range') {
    const range = idiomRange(select, rangeOf(ifTrue, type), rangeOf(ifFalse, type));
    const orUndef = [ifTrue, ifFalse].some((arm) => arm.kind === 'range' && arm.orUndef);
    const isDoubtful = purpose === 'promises' && !isNeverUndef(condition);
    if (range) return meet(inRange(range, orUndef), isDoubtful ? meet(ifTrue, ifFalse) : UNKNOWN);
  }
  // The test and the arm could each see another value of an undef.
  if (!isNeverUndef(condition)) return meet(ifTrue, ifFalse);
  return meet(
    both(ifTrue, atFirstSight(givenCondition(trueValue, condition, true))),
    both(ifFalse, atFirstSight(givenCondition(falseValue, condition, false))),
  );
}

/** For a minimum, a maximum or an absolute value that is written as a `select`. */
function idiomRange(
  select: Select,
  ifTrue: IntegerRange,
  ifFalse: IntegerRange,
): IntegerRange | undefined {
  const { condition, trueValue, falseValue } = select;
  const extremum = asExtremum(select)?.kind;
  if (extremum) return intrinsicRange(extremum, [ifTrue, ifFalse], ifTrue.width);
  if (!is(condition, 'icmp')) return undefined;
  const { left, right, details } = condition;
  const isKeptIfTrue = trueValue === left;
  const [kept, negated] = isKeptIfTrue ? [trueValue, falseValue] : [falseValue, trueValue];
  if (kept !== left || !is(negated, 'sub') || !isNullValue(negated.left) || negated.right !== left)
    return undefined;
  const isOne = right.kind === 'int' && right.value === 1n;
  const asksIfPositive = details.predicate === 'sgt' && (isNullValue(right) || isAllOnes(right));
  const asksIfNegative = details.predicate === 'slt' && (isNullValue(right) || isOne);
  if (!asksIfPositive && !asksIfNegative) return undefined;
  const magnitude = absoluteRange(isKeptIfTrue ? ifTrue : ifFalse, false);
  if (asksIfPositive === isKeptIfTrue) return magnitude;
  return computeRange('sub', IntegerRange.single(magnitude.width, 0n), magnitude);
}

function* resultOfField(inst: InstructionOf<'extractvalue'>): Search {
  const source = inst.operand(0);
  const checked = is(source, 'call') && checkedOperation(operatorOf(source));
  if (checked && inst.details.positions[0] === 0) {
    const a = yield* rangeFor(inst, source.operand(0));
    return inRange(computeRange(checked.operation, a, yield* rangeFor(inst, source.operand(1))));
  }
  const inserted = is(source, 'insertvalue') ? simplifyInstruction(inst) : undefined;
  return inserted ? yield seenBy(inst, inserted) : OVERDEFINED;
}

function* resultOfCall(call: CallLike): Search {
  const name = operatorOf(call);
  if (!RANGED_INTRINSICS.has(name)) return asDeclared(call);
  const ranges: IntegerRange[] = [];
  for (const argument of call.args) ranges.push(yield* rangeFor(call, argument));
  return both(inRange(intrinsicRange(name, ranges, scalarWidth(call.type))), asDeclared(call));
}
