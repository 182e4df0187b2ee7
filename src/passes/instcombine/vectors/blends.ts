/**
 * A blend is a shuffle that keeps every lane in its place. A blend of two operations on constants is
 * one operation on a blend of the constants.
 *
 *   %a = add <2 x i8> %v, <i8 1, i8 2>
 *   %b = add <2 x i8> %v, <i8 3, i8 4>
 *   %r = shufflevector %a, %b, <0, 3>       =>      %r = add <2 x i8> %v, <i8 1, i8 4>
 */
import { possibleClasses } from '../../../core/analysis/values/float-classes';
import type { Builder } from '../../../core/ir/builder';
import { allOnesValue, integerOfType, isNullValue } from '../../../core/ir/constants';
import { Flag, POISON_FLAGS } from '../../../core/ir/flags';
import { foldBinary } from '../../../core/ir/fold';
import { is, isBinary, type BinaryInstruction } from '../../../core/ir/instruction';
import { isFloatOpcode, type BinaryOpcode } from '../../../core/ir/opcodes';
import { isConstant, type Value } from '../../../core/ir/values';
import { FloatClass } from '../../../core/numeric/float-class';
import { why } from '../../reason';
import { combine, type Combines } from '../combine';
import type { Combiner } from '../combiner';
import { hasPlainLanes } from '../shared/rebuild';
import { mindsPoisonLanes, neutralOperand, withHarmlessLanes } from './build';
import { exchanged, isBlend, laneCount, POISON_LANE, type Mask, type Shuffle } from './masks';

/** An operation of a variable and a constant. */
interface Step {
  readonly opcode: BinaryOpcode;
  readonly variable: Value;
  readonly constant: Value;
  /** Which operand the constant is. */
  readonly side: number;
  readonly flags: number;
}

function stepOf({ opcode, left, right, flags }: BinaryInstruction): Step | undefined {
  if (hasPlainLanes(right)) return { opcode, variable: left, constant: right, side: 1, flags };
  return hasPlainLanes(left)
    ? { opcode, variable: right, constant: left, side: 0, flags }
    : undefined;
}

/** The same step as a more general operation, which another step may then match. */
function generalized(step: Step): Step {
  const { opcode, constant, side, flags } = step;
  if (opcode === 'or' && flags & Flag.disjoint)
    return { ...step, opcode: 'add', flags: Flag.nuw | Flag.nsw };
  if (opcode === 'sub' && side === 0 && isNullValue(constant))
    return {
      ...step,
      opcode: 'mul',
      constant: allOnesValue(constant.type),
      side: 1,
      flags: flags & Flag.nsw,
    };
  const factor =
    opcode === 'shl' &&
    side === 1 &&
    isConstant(constant) &&
    foldBinary('shl', integerOfType(constant.type, 1), constant);
  return factor ? { ...step, opcode: 'mul', constant: factor, flags: flags & Flag.nuw } : step;
}

function buildBlend(builder: Builder, a: Step, b: Step, mask: Mask, flags: number): Value {
  const { opcode, side } = a;
  const hasPoison = mask.includes(POISON_LANE);
  const needsFilling = hasPoison && mindsPoisonLanes(opcode);
  const blended = builder.shuffle(a.constant, b.constant, mask);
  const constant = needsFilling ? withHarmlessLanes(opcode, blended, side) : blended;
  const variable =
    a.variable === b.variable ? a.variable : builder.shuffle(a.variable, b.variable, mask);
  const [left, right] = side === 1 ? [variable, constant] : [constant, variable];
  return builder.binary(
    opcode,
    left,
    right,
    '',
    hasPoison && !needsFilling ? flags & ~POISON_FLAGS : flags,
  );
}

/** The lanes that the operation should leave alone get its neutral constant. */
function blendWithOperand(blend: Shuffle, cx: Combiner): boolean {
  return blend.operands.some((operation, at) => {
    const step = isBinary(operation) ? stepOf(operation) : undefined;
    if (step?.side !== 1 || step.variable !== blend.operand(1 - at)) return false;
    const { opcode, variable } = step;
    const constant = neutralOperand(opcode, blend.type);
    // Arithmetic may change the bits of a NaN, and the flags would speak of lanes that they did not before.
    const classes = isFloatOpcode(opcode) ? possibleClasses(variable, cx.query) : 0;
    if (!constant || classes & FloatClass.nan) return false;
    const flags = step.flags & ~(Flag.nsz | (classes & FloatClass.infinity ? Flag.ninf : 0));
    const [a, b] = at === 0 ? [step, { ...step, constant }] : [{ ...step, constant }, step];
    return cx.replace(
      blend,
      why`${operation} can itself leave alone the lanes that ${blend} takes from ${variable}`,
      (builder) => buildBlend(builder, a, b, blend.details.positions, flags),
    );
  });
}

function blendOfSteps(blend: Shuffle, cx: Combiner): boolean {
  const [[left, right], mask] = [blend.operands, blend.details.positions];
  if (!isBinary(left) || !isBinary(right)) return false;
  const [first, second] = [stepOf(left), stepOf(right)];
  if (!first || !second) return false;
  const isAlike = ([p, q]: readonly Step[]): boolean => p.opcode === q.opcode && p.side === q.side;
  const [a, b] =
    [
      [first, second],
      [generalized(first), second],
      [first, generalized(second)],
      [generalized(first), generalized(second)],
    ].find(isAlike) ?? [];
  if (!a) return false;
  if (a.variable !== b.variable) {
    const wouldDivideByPoison =
      a.side === 0 && mask.includes(POISON_LANE) && mindsPoisonLanes(a.opcode);
    if (wouldDivideByPoison || !(left.hasOneUse || right.hasOneUse)) return false;
  }
  return cx.replace(
    blend,
    why`${left} and ${right} are both ${a.opcode}, so ${blend} can blend their operands`,
    (builder) => buildBlend(builder, a, b, mask, a.flags & b.flags),
  );
}

/** A blend of `x` with a blend of `x` and `y` is one blend of `x` and `y`. */
function blendOfBlend(blend: Shuffle, cx: Combiner): boolean {
  const length = laneCount(blend);
  return blend.operands.some((inner, at) => {
    const shared = blend.operand(1 - at);
    if (!is(inner, 'shufflevector') || !isBlend(inner) || !inner.operands.includes(shared))
      return false;
    const isFirst = inner.operand(0) === shared;
    const innerMask = isFirst
      ? inner.details.positions
      : exchanged(inner.details.positions, length);
    const outerMask =
      at === 1 ? blend.details.positions : exchanged(blend.details.positions, length);
    const mask = outerMask.map((position, lane) =>
      position < length ? position : innerMask[lane],
    );
    return cx.replace(
      blend,
      why`${blend} and ${inner} both take from ${shared}, so one blend will do`,
      (b) => b.shuffle(shared, inner.operand(isFirst ? 1 : 0), mask),
    );
  });
}

export const BLENDS: Combines = [blendOfBlend, blendWithOperand, blendOfSteps].map((apply) =>
  combine(['shufflevector'], (shuffle, cx) => isBlend(shuffle) && apply(shuffle, cx)),
);
