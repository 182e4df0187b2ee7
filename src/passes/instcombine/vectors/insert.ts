/** `insertelement`: chains of them are put in order, and casts are moved below them. */
import { constantAggregate, membersOf, poison, undef } from '../../../core/ir/constants';
import { is, isCast, type Instruction } from '../../../core/ir/instruction';
import { scalarType, scalarWidth, vectorType, withScalarType } from '../../../core/ir/types';
import { isConstant } from '../../../core/ir/values';
import { match } from '../../../core/pattern/match';
import { why } from '../../reason';
import { combine, type Combines } from '../combine';
import type { Combiner } from '../combiner';
import { laneIndex } from './build';
import { demandedLanes } from './demanded-lanes';
import { CHAIN_TO_SHUFFLE, CHAIN_TO_SPLAT, INTO_SHUFFLE } from './insert-chains';
import { isBlank, laneCount, laneNamedBy, maskOf } from './masks';

/** Two insertions into different lanes can be done in either order. */
function exchangeWithInner(
  outer: Instruction,
  cx: Combiner,
  isDue: (inner: Instruction, isHigher: boolean) => boolean,
): boolean {
  const [inner, element, index] = outer.operands;
  if (!is(inner, 'insertelement') || !inner.hasOneUse) return false;
  const [first, second] = [inner, outer].map(laneNamedBy);
  if (
    first === undefined ||
    second === undefined ||
    first === second ||
    !isDue(inner, first > second)
  )
    return false;
  return cx.replace(
    outer,
    why`Exchanged ${inner} and ${outer}: constants are inserted first, and then lanes in rising order`,
    (b) =>
      b.insertElement(
        b.insertElement(inner.operand(0), element, index),
        inner.operand(1),
        inner.operand(2),
      ),
  );
}

const LOW_LANES_FIRST = combine(['insertelement'], (inst, cx) =>
  exchangeWithInner(inst, cx, (inner, isHigher) => isHigher && !isConstant(inner.operand(1))),
);

const CONSTANTS_FIRST = combine(['insertelement'], (inst, cx) =>
  exchangeWithInner(
    inst,
    cx,
    (inner) => isConstant(inst.operand(1)) && !isConstant(inner.operand(1)),
  ),
);

const BITCAST_AFTER = combine(['insertelement'], (inst, cx) => {
  const [vector, element, index] = inst.operands;
  if (!is(element, 'bitcast') || element.value.type.kind === 'vector') return false;
  const type = withScalarType(inst.type, element.value.type);
  const isFirst = isBlank(vector) && element.hasOneUse;
  const isAlike =
    is(vector, 'bitcast') && vector.value.type === type && (vector.hasOneUse || element.hasOneUse);
  if (!isFirst && !isAlike) return false;
  const base = isAlike ? vector.value : (vector.kind === 'poison' ? poison : undef)(type);
  return cx.replace(inst, why`Moved the bitcast ${element} below ${inst}`, (b) =>
    b.cast('bitcast', b.insertElement(base, element.value, index), inst.type),
  );
});

const EXTEND_AFTER = combine(['insertelement'], (inst, cx) => {
  const [vector, element, index] = inst.operands;
  if (!isCast(vector) || !vector.hasOneUse || !['zext', 'sext', 'fpext'].includes(vector.opcode))
    return false;
  if (!is(element, vector.opcode) || element.value.type !== scalarType(vector.value.type))
    return false;
  return cx.replace(
    inst,
    why`${vector} and ${element} are extended alike, so ${inst} can come first`,
    (b) => b.cast(vector.opcode, b.insertElement(vector.value, element.value, index), inst.type),
  );
});

/** Two constants that are inserted one after the other are a blend with a constant vector. */
const CONSTANTS_TO_BLEND = combine(['insertelement'], (outer, cx) => {
  const [inner, length] = [outer.operand(0), laneCount(outer)];
  if (!is(inner, 'insertelement') || !inner.hasOneUse || length === 0) return false;
  const lanes = membersOf(poison(outer.type)) ?? [];
  const mask = maskOf(length, (lane) => lane);
  for (const insertion of [inner, outer]) {
    const [element, lane] = [insertion.operand(1), laneNamedBy(insertion)];
    if (!isConstant(element) || lane === undefined) return false;
    [lanes[lane], mask[lane]] = [element, length + lane];
  }
  return cx.replace(
    outer,
    why`One shuffle puts in the constants of both ${inner} and ${outer}`,
    (b) => b.shuffle(inner.operand(0), constantAggregate(outer.type, lanes), mask),
  );
});

/** The two halves of an integer, put side by side in a vector that has nothing else. */
const BOTH_HALVES = combine(['insertelement'], (outer, cx) => {
  const [inner, length] = [outer.operand(0), laneCount(outer)];
  if (!is(inner, 'insertelement') || !isBlank(inner.operand(0)) || length === 0 || length % 2 !== 0)
    return false;
  const lane = laneNamedBy(inner);
  if (lane === undefined || lane % 2 !== 0 || laneNamedBy(outer) !== lane + 1) return false;
  const [low, high] = (cx.layout.bigEndian ? [outer, inner] : [inner, outer]).map((insertion) =>
    insertion.operand(1),
  );
  const [whole, upper] = [match(low, 'trunc(x)')?.x, match(high, 'trunc(x >>u C)')];
  const width = scalarWidth(outer.type);
  if (
    !whole ||
    upper?.x !== whole ||
    upper.C !== BigInt(width) ||
    scalarWidth(whole.type) !== 2 * width
  )
    return false;
  return cx.replace(outer, why`${inner} and ${outer} insert the two halves of ${whole}`, (b) => {
    const base = b.cast('bitcast', inner.operand(0), vectorType(whole.type, length / 2));
    return b.cast('bitcast', b.insertElement(base, whole, laneIndex(lane / 2)), outer.type);
  });
});

export const INSERT_LANE: Combines = [
  LOW_LANES_FIRST,
  BITCAST_AFTER,
  CHAIN_TO_SHUFFLE,
  demandedLanes(['insertelement']),
  CONSTANTS_TO_BLEND,
  CONSTANTS_FIRST,
  CHAIN_TO_SPLAT,
  INTO_SHUFFLE,
  EXTEND_AFTER,
  BOTH_HALVES,
];
