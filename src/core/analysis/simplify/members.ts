/** Taking vectors and aggregates apart and putting them together. */
import {
  constantAggregate,
  integerValue,
  isUndefOrPoison,
  poison,
  splatElement,
  undef,
} from '../../ir/constants';
import { is } from '../../ir/instruction';
import type { Operation } from '../../ir/operation';
import { memberCount } from '../../ir/types';
import { isConstant, type Value } from '../../ir/values';
import { isNeverPoison } from '../poison';
import { laneOf, splatSource } from '../values/lanes';
import type { Context } from './context';
import { identities, rule, type Rule } from './rule';

function isOutOfRange({ type }: Value, index: Value, cx: Context): boolean {
  if (isUndefOrPoison(index)) return cx.mayChooseUndef;
  return type.kind === 'vector' && !type.scalable && (integerValue(index) ?? -1n) >= type.length;
}

/** Whether putting `member` in place of part of `whole` leaves it as good as it was. */
function addsNothing(member: Value, whole: Value, cx: Context): boolean {
  return (
    member.kind === 'poison' ||
    (member.kind === 'undef' && cx.mayChooseUndef && isNeverPoison(whole))
  );
}

const MAX_SHUFFLE_DEPTH = 3;

/** The vector and lane that a lane of a chain of shuffles starts from. */
function originOf(shuffle: Operation, lane: number): [Value, number] | undefined {
  let operation = shuffle;
  let index = lane;
  for (let depth = 0; depth < MAX_SHUFFLE_DEPTH; depth++) {
    const position = operation.details.positions?.[index] ?? -1;
    if (position < 0) return undefined;
    const length = memberCount(operation.operands[0].type);
    const source = operation.operands[position < length ? 0 : 1];
    if (!is(source, 'shufflevector')) return [source, position % length];
    operation = source;
    index = position % length;
  }
  return undefined;
}

function unshuffled(shuffle: Operation): Value | undefined {
  const { type } = shuffle;
  const root = originOf(shuffle, 0)?.[0];
  if (type.kind !== 'vector' || type.scalable || root?.type !== type) return undefined;
  const isInPlace = shuffle.details.positions?.every((_, lane) => {
    const [source, index] = originOf(shuffle, lane) ?? [];
    return source === root && index === lane;
  });
  return isInPlace ? root : undefined;
}

function shuffleOfConstants({
  type,
  operands,
  details: { positions = [] },
}: Operation): Value | undefined {
  if (positions.every((position) => position < 0)) return poison(type);
  if (type.kind !== 'vector' || type.scalable) return undefined;
  const length = memberCount(operands[0].type);
  const isOfConstants = positions.every(
    (position) => position < 0 || isConstant(operands[position < length ? 0 : 1]),
  );
  const lanes = positions.map((position) => {
    if (position < 0) return (isOfConstants ? undef : poison)(type.element);
    const source = operands[position < length ? 0 : 1];
    const isSplatted =
      is(source, 'insertelement') && positions.every((other) => other < 0 || other === position);
    return isConstant(source) || isSplatted ? laneOf(source, position % length) : undefined;
  });
  return lanes.every((lane) => lane !== undefined) && lanes.every(isConstant)
    ? constantAggregate(type, lanes)
    : undefined;
}

/** Shuffling changes nothing about a vector that was itself shuffled from one lane. */
function shuffleOfSplat({ type, operands, details }: Operation): Value | undefined {
  return operands.find((source, side) => {
    if (!is(source, 'shufflevector') || source.type !== type) return false;
    if (new Set(source.details.positions).size > 1) return false;
    const isFromSource = (position: number): boolean =>
      position < 0 || Number(position >= memberCount(type)) === side;
    return isUndefOrPoison(operands[1 - side]) || details.positions?.every(isFromSource);
  });
}

const VECTORS: readonly Rule[] = [
  ...identities(`
    extractelement(poison, x) = poison
    extractelement(undef, x) = undef
    extractelement(insertelement(x, y, z), z) = y
    insertelement(x, extractelement(x, y), y) = x`),
  rule('extractelement insertelement', 'the vector has no such lane', ({ type, operands }, cx) =>
    isOutOfRange(operands[0], operands[operands.length - 1], cx) ? poison(type) : undefined,
  ),
  rule('extractelement', 'that is what was put in the lane', ({ operands: [vector, index] }) => {
    const lane = integerValue(index);
    if (lane === undefined) return splatSource(vector);
    return lane < memberCount(vector.type) ? laneOf(vector, Number(lane)) : undefined;
  }),
  rule(
    'insertelement',
    'the vector is as good without the new lane',
    ({ operands: [vector, element] }, cx) =>
      addsNothing(element, vector, cx) || splatElement(vector) === element ? vector : undefined,
  ),
  rule('shufflevector', 'it picks only constant lanes', shuffleOfConstants),
  rule('shufflevector', 'all lanes of that vector are alike', shuffleOfSplat),
  rule('shufflevector', 'every lane ends where it began', unshuffled),
];

function insertedMember({ operands, details: { positions = [] } }: Operation): Value | undefined {
  let [aggregate] = operands;
  // In unreachable code the chain may be a circle.
  for (const seen = new Set<Value>(); is(aggregate, 'insertvalue') && !seen.has(aggregate);) {
    seen.add(aggregate);
    const written = aggregate.details.positions;
    if (written.every((index, at) => at >= positions.length || index === positions[at])) {
      return written.length === positions.length ? aggregate.operand(1) : undefined;
    }
    aggregate = aggregate.operand(0);
  }
  return undefined;
}

function restoredAggregate({ type, operands, details }: Operation, cx: Context): Value | undefined {
  const [whole, member] = operands;
  if (!is(member, 'extractvalue')) return undefined;
  if (member.details.positions.join() !== details.positions?.join()) return undefined;
  const source = member.operand(0);
  if (source.type !== type) return undefined;
  return whole === source || addsNothing(whole, source, cx) ? source : undefined;
}

const AGGREGATES: readonly Rule[] = [
  rule('extractvalue', 'that is what was put there', insertedMember),
  rule(
    'insertvalue',
    'the aggregate is as good without the new member',
    ({ operands: [whole, member] }, cx) => (addsNothing(member, whole, cx) ? whole : undefined),
  ),
  rule('insertvalue', 'the member is put back where it came from', restoredAggregate),
];

export const MEMBER_RULES: readonly Rule[] = [...VECTORS, ...AGGREGATES];
