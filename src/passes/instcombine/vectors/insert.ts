/** `insertelement`: chains of them are put in order, and casts are moved below them. */
import { constantAggregate, membersOf, poison, undef } from '../../../core/ir/constants';
import { is, isCast, type Instruction, type InstructionOf } from '../../../core/ir/instruction';
import { scalarType, scalarWidth, vectorType, withScalarType } from '../../../core/ir/types';
import { isConstant, type Value } from '../../../core/ir/values';
import { match } from '../../../core/pattern/match';
import { why } from '../../reason';
import { combine, type Combines } from '../combine';
import { laneIndex } from './build';
import { demandedLanes } from './demanded-lanes';
import { CHAIN_TO_SHUFFLE, CHAIN_TO_SPLAT, INTO_SHUFFLE } from './insert-chains';
import { isBlank, laneCount, laneNamedBy, maskOf } from './masks';

function isLink(value: Value): value is InstructionOf<'insertelement'> {
  return is(value, 'insertelement') && laneNamedBy(value) !== undefined;
}

/** Constants come first, where they can fold, and then the other lanes in rising order. */
function rankOf(link: Instruction): number {
  return isConstant(link.operand(1)) ? -1 : (laneNamedBy(link) ?? 0);
}

const SORT_CHAIN = combine(['insertelement'], (top, cx) => {
  if (!isLink(top) || (top.hasOneUse && isLink(top.users[0]))) return false;
  const links: Instruction[] = [top];
  for (let link = top.operand(0); isLink(link) && link.hasOneUse; link = link.operand(0))
    links.push(link);
  links.reverse();
  const lastWrites = new Set(new Map(links.map((link) => [laneNamedBy(link), link])).values());
  const sorted = links.filter((link) => lastWrites.has(link)).sort((a, b) => rankOf(a) - rankOf(b));
  if (links.every((link, at) => at === 0 || rankOf(links[at - 1]) <= rankOf(link))) return false;
  const kept = links.findIndex((link, at) => link !== sorted[at]);
  return cx.replace(
    top,
    why`Sorted the insertions that end in ${top}: constants first, and then by lane`,
    (b) =>
      sorted
        .slice(kept)
        .reduce(
          (vector, link) => b.insertElement(vector, link.operand(1), link.operand(2)),
          links[kept].operand(0),
        ),
  );
});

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
    const base = (inner.operand(0).kind === 'poison' ? poison : undef)(
      vectorType(whole.type, length / 2),
    );
    return b.cast('bitcast', b.insertElement(base, whole, laneIndex(lane / 2)), outer.type);
  });
});

export const INSERT_LANE: Combines = [
  SORT_CHAIN,
  BITCAST_AFTER,
  CHAIN_TO_SHUFFLE,
  demandedLanes(['insertelement']),
  CONSTANTS_TO_BLEND,

  CHAIN_TO_SPLAT,
  INTO_SHUFFLE,
  EXTEND_AFTER,
  BOTH_HALVES,
];
