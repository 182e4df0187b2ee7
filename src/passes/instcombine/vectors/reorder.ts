/**
 * A shuffle of a vector that was built lane by lane: the lanes can be put in their final places at once.
 *
 *   %a = insertelement <2 x i8> poison, i8 %x, i64 0          %a = insertelement poison, i8 %x, i64 1
 *   %b = add <2 x i8> %a, <i8 1, i8 2>                  =>    %r = add %a, <i8 2, i8 1>
 *   %r = shufflevector %b, poison, <1, 0>
 */
import { Builder } from '../../../core/ir/builder';
import { constantSplat, isUndefOrPoison, splatElement } from '../../../core/ir/constants';
import { shuffleType } from '../../../core/ir/fold-members';
import { is, isBinary, isCast, isCompare, type Instruction } from '../../../core/ir/instruction';
import { isIntegerDivision } from '../../../core/ir/opcodes';
import { scalarType } from '../../../core/ir/types';
import { isConstant, type Value } from '../../../core/ir/values';
import { present } from '../../../core/support/invariant';
import { why } from '../../reason';
import { combine } from '../combine';
import { applyLike, laneIndex, permute } from './build';
import { isUnary, laneCount, laneNamedBy, POISON_LANE, type Mask } from './masks';

const MAX_DEPTH = 5;

function isLaneWise(inst: Instruction): boolean {
  if (isCast(inst))
    return (
      inst.opcode !== 'bitcast' &&
      [inst, inst.value].every(({ type }) => scalarType(type).kind !== 'pointer')
    );
  return isBinary(inst) || isCompare(inst) || is(inst, 'getelementptr');
}

function canReorder(value: Value, mask: Mask, depth = 0): boolean {
  if (isConstant(value)) return true;
  if (value.kind !== 'instruction' || !value.hasOneUse || depth === MAX_DEPTH) return false;
  if (is(value, 'insertelement')) {
    const lane = laneNamedBy(value);
    const goesToOnePlace = lane !== undefined && mask.indexOf(lane) === mask.lastIndexOf(lane);
    return goesToOnePlace && canReorder(value.operand(0), mask, depth + 1);
  }
  if (!isLaneWise(value) || mask.length > laneCount(value)) return false;
  const hasPoison = mask.some(
    (position) => position === POISON_LANE || position >= laneCount(value),
  );
  // Neither a divisor nor the index of a field may be poison.
  const picksField =
    is(value, 'getelementptr') &&
    value.indices.slice(1).some((index) => isConstant(index) && index.type.kind === 'vector');
  if (hasPoison && (isIntegerDivision(value.opcode) || picksField)) return false;
  return value.operands.every((operand) => canReorder(operand, mask, depth + 1));
}

function reordered(builder: Builder, value: Value, mask: Mask): Value {
  if (value.type.kind !== 'vector') return value;
  if (isUndefOrPoison(value) || value.kind === 'zero') {
    return constantSplat(
      shuffleType(value.type, mask.length),
      present(splatElement(value), 'a lane'),
    );
  }
  if (value.kind !== 'instruction') return permute(builder, value, mask);
  if (!is(value, 'insertelement')) {
    const operands = value.operands.map((operand) => reordered(builder, operand, mask));
    return applyLike(
      new Builder(value),
      value,
      operands,
      isBinary(value) || is(value, 'getelementptr') ? value.flags : 0,
    );
  }
  const base = reordered(builder, value.operand(0), mask);
  const lane = mask.indexOf(laneNamedBy(value) ?? Infinity);
  return lane < 0
    ? base
    : new Builder(value).insertElement(base, value.operand(1), laneIndex(lane));
}

export const REORDER_OPERANDS = combine(['shufflevector'], (shuffle, cx) => {
  const [source, mask] = [shuffle.operand(0), shuffle.details.positions];
  if (
    !isUnary(shuffle) ||
    laneCount(source) === 0 ||
    isConstant(source) ||
    !canReorder(source, mask)
  )
    return false;
  return cx.replace(shuffle, why`${source} can be built in the order that ${shuffle} wants`, (b) =>
    reordered(b, source, mask),
  );
});
