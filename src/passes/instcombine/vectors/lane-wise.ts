/**
 * An operation that treats all lanes alike can be done before its operands are shuffled. Shuffles so
 * sink towards each other, where they may cancel.
 *
 *   %a = shufflevector %x, poison, <1, 0>
 *   %b = shufflevector %y, poison, <1, 0>          %s = add %x, %y
 *   %r = add %a, %b                          =>    %r = shufflevector %s, poison, <1, 0>
 */
import { isSafeToSpeculate } from '../../../core/analysis/speculation';
import { operatorsWith } from '../../../core/facts/intrinsics';
import {
  constantAggregate,
  constantSplat,
  membersOf,
  poison,
  splatElement,
  type Constant,
} from '../../../core/ir/constants';
import { FAST_MATH } from '../../../core/ir/flags';
import { is, isBinary, isCallLike, type Instruction } from '../../../core/ir/instruction';
import { isIntegerDivision, OPCODES, type BinaryOpcode } from '../../../core/ir/opcodes';
import { isAssociative, isCommutative } from '../../../core/ir/operation';
import { memberCount, scalarType, withScalarType, type VectorType } from '../../../core/ir/types';
import { isConstant, type Value } from '../../../core/ir/values';
import { uniformConstant } from '../../../core/pattern/match';
import { why } from '../../reason';
import { combine, needing, type Combines } from '../combine';
import type { Combiner } from '../combiner';
import { hasPlainLanes } from '../shared/rebuild';
import { applyLike, permute, withHarmlessLanes } from './build';
import {
  areSameMask,
  follows,
  isBlank,
  isBlend,
  isUnary,
  laneCount,
  maskOf,
  POISON_LANE,
  splatPosition,
  type Shuffle,
} from './masks';

export const BINARY_OPCODES = [...OPCODES.values()].flatMap(({ opcode, form }) =>
  form === 'binary' ? (opcode as BinaryOpcode) : [],
);

export function inputsOf(inst: Instruction): readonly Value[] {
  return isCallLike(inst) ? inst.args : inst.operands;
}

/** The constant from which this shuffle would make `constant`, if there is one. */
function beforeShuffle(constant: Value, shuffle: Shuffle): Constant | undefined {
  const type = withScalarType(shuffle.operand(0).type, scalarType(constant.type)) as VectorType;
  if (!isConstant(constant) || !hasPlainLanes(constant)) return undefined;
  const element = type.scalable ? splatElement(constant) : undefined;
  if (laneCount({ type }) === 0) return element && constantSplat(type, element);
  const [wanted, lanes] = [membersOf(constant), membersOf(poison(type))];
  // With a constant, a shuffle that changes the number of lanes stays first, unless it only pads.
  if (!wanted || !lanes || lanes.length > wanted.length) return undefined;
  for (const [lane, position] of shuffle.details.positions.entries()) {
    if (position === POISON_LANE) continue;
    const known = lanes.at(position);
    if (!known || lane >= lanes.length || (known.kind !== 'poison' && known !== wanted[lane]))
      return undefined;
    lanes[position] = wanted[lane];
  }
  return constantAggregate(type, lanes);
}

/** Each vector operand as it was before the shuffle that `model` does. */
function unshuffledInputs(inst: Instruction, model: Shuffle): Value[] | undefined {
  const inputs = inputsOf(inst).map((input, side) => {
    if (input.type.kind !== 'vector') return input;
    if (isUnary(input)) {
      const isSameLength =
        memberCount(input.operand(0).type) === memberCount(model.operand(0).type);
      return isSameLength && areSameMask(input.details.positions, model.details.positions)
        ? input.operand(0)
        : undefined;
    }
    const constant = beforeShuffle(input, model);
    if (!constant || !isBinary(inst)) return constant;
    return isIntegerDivision(inst.opcode)
      ? withHarmlessLanes(inst.opcode, constant, side)
      : constant;
  });
  return inputs.every((input) => input !== undefined) ? inputs : undefined;
}

/** It then runs on the lanes that the shuffle drops too, so it must not be able to trap. */
function sinkShuffle(inst: Instruction, cx: Combiner): boolean {
  const shuffles = inputsOf(inst).filter(isUnary);
  const [model] = shuffles;
  if (!model || inst.type.kind !== 'vector' || !isSafeToSpeculate(inst)) return false;
  const isSquare = isBinary(inst) && inst.left === inst.right;
  const inputs =
    (isSquare || shuffles.some(({ hasOneUse }) => hasOneUse)) && unshuffledInputs(inst, model);
  if (!inputs) return false;
  return cx.replace(inst, why`Moved ${inst} above ${model}, as it treats all lanes alike`, (b) =>
    permute(b, applyLike(b, inst, inputs), model.details.positions),
  );
}

function isConcatenation(value: Value): value is Shuffle {
  if (!is(value, 'shufflevector') || !value.hasOneUse || value.operands.some(isBlank)) return false;
  const mask = value.details.positions;
  return mask.length === 2 * laneCount(value.operand(0)) && follows(mask, (lane) => lane);
}

const OF_CONCATENATIONS = combine(BINARY_OPCODES, (inst, cx) => {
  const { left, right } = inst;
  if (
    !isConcatenation(left) ||
    !isConcatenation(right) ||
    !areSameMask(left.details.positions, right.details.positions)
  )
    return false;
  if (isIntegerDivision(inst.opcode) && left.details.positions.includes(POISON_LANE)) return false;
  return cx.replace(
    inst,
    why`${left} and ${right} each join two halves, so ${inst} can work on the halves`,
    (b) => {
      const [low, high] = [0, 1].map((half) =>
        applyLike(b, inst, [left.operand(half), right.operand(half)]),
      );
      return b.shuffle(low, high, left.details.positions);
    },
  );
});

const OF_OPPOSITE_BLENDS = combine(BINARY_OPCODES, (inst, cx) => {
  const { left, right } = inst;
  if (
    !isCommutative(inst) ||
    !is(left, 'shufflevector') ||
    !is(right, 'shufflevector') ||
    !isBlend(left)
  )
    return false;
  const [[x, y], mask] = [left.operands, left.details.positions];
  if (
    right.operand(0) !== y ||
    right.operand(1) !== x ||
    mask.includes(POISON_LANE) ||
    !areSameMask(mask, right.details.positions)
  )
    return false;
  return cx.replace(
    inst,
    why`In each lane ${left} and ${right} are ${x} and ${y}, in some order`,
    (b) => applyLike(b, inst, [x, y]),
  );
});

/** `splat(x) + (splat(y) + z)` is `splat(x + y) + z`. */
const GATHER_SPLATS = combine(BINARY_OPCODES, (inst, cx) => {
  const [first, inner] = is(inst.right, 'shufflevector')
    ? [inst.right, inst.left]
    : [inst.left, inst.right];
  if (
    !isUnary(first) ||
    !first.hasOneUse ||
    !isAssociative(inst) ||
    !isAssociative(inner) ||
    inner.opcode !== inst.opcode ||
    !inner.hasOneUse
  )
    return false;
  const [x, position] = [first.operand(0), splatPosition(first.details.positions)];
  if (position === undefined || x.type !== inst.type) return false;
  const isSplatThere = (value: Value): boolean =>
    is(value, 'shufflevector')
      ? value.details.positions.every((own) => own === position)
      : splatElement(value) !== undefined;
  const side = inner.operands.findIndex(isSplatThere);
  if (side < 0 || position >= memberCount(x.type)) return false;
  const flags = inst.flags & inner.flags & FAST_MATH;
  return cx.replace(
    inst,
    why`Regrouped ${inst}, so that the splats ${first} and ${inner.operand(side)} become one`,
    (b) => {
      const joint = permute(
        b,
        applyLike(b, inst, [x, inner.operand(side)], flags),
        maskOf(memberCount(x.type), () => position),
      );
      return applyLike(b, inst, [joint, inner.operand(1 - side)], flags);
    },
  );
});

export const BINARY_OF_SHUFFLES: Combines = [
  OF_CONCATENATIONS,
  combine(BINARY_OPCODES, sinkShuffle),
  OF_OPPOSITE_BLENDS,
  GATHER_SPLATS,
].map((one) => needing(['shufflevector'], one));

const COMPARE_SHUFFLES = combine(['icmp', 'fcmp'], (inst, cx) => {
  const { left, right } = inst;
  if (!isUnary(left) || left === right) return false;
  if (isUnary(right)) return sinkShuffle(inst, cx);
  const [source, position, element] = [
    left.operand(0),
    splatPosition(left.details.positions),
    uniformConstant(right),
  ];
  if (!left.hasOneUse || position === undefined || !element) return false;
  return cx.replace(inst, why`${left} and ${right} are both splats, so ${inst} is one too`, (b) => {
    const compared = applyLike(b, inst, [
      source,
      constantSplat(source.type as VectorType, element),
    ]);
    return permute(
      b,
      compared,
      left.details.positions.map(() => position),
    );
  });
});

const NEGATE_SHUFFLE = combine(['fneg'], sinkShuffle);

export const OTHERS_OF_SHUFFLES: Combines = [
  needing(['shufflevector'], COMPARE_SHUFFLES),
  needing(['shufflevector'], NEGATE_SHUFFLE),
  combine(operatorsWith('laneWise'), sinkShuffle),
];
