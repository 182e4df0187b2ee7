/**
 * Insertions that together are one shuffle.
 *
 *   %e = extractelement <2 x i8> %b, i64 0
 *   %r = insertelement <2 x i8> %a, i8 %e, i64 1    =>    %r = shufflevector %a, %b, <0, 2>
 */
import { Builder } from '../../../core/ir/builder';
import { constantAggregate, isNullValue, membersOf, poison } from '../../../core/ir/constants';
import { is, type Instruction } from '../../../core/ir/instruction';
import { isConstant, type Value } from '../../../core/ir/values';
import { why } from '../../reason';
import { combine, type Combines } from '../combine';
import type { Combiner } from '../combiner';
import { permute, splat } from './build';
import {
  follows,
  isBlank,
  isPadding,
  isPrefix,
  laneCount,
  laneNamedBy,
  maskOf,
  POISON_LANE,
  type Mask,
} from './masks';

/** An insertion of a lane that was extracted from a vector. */
interface Move {
  readonly base: Value;
  readonly to: number;
  readonly source: Value;
  readonly from: number;
}

function moveOf(value: Value): Move | undefined {
  if (!is(value, 'insertelement')) return undefined;
  const [base, element] = value.operands;
  if (!is(element, 'extractelement') || laneCount(element.operand(0)) === 0) return undefined;
  const [to, from] = [value, element].map(laneNamedBy);
  return to === undefined || from === undefined
    ? undefined
    : { base, to, from, source: element.operand(0) };
}

function endsChain(insertion: Instruction): boolean {
  return !insertion.hasOneUse || !is(insertion.users[0], 'insertelement');
}

/** The moves from the top of a chain down to the first that takes from none of `sources`, and what lies below. */
function movesFrom(top: Value, sources: readonly Value[]): { moves: Move[]; rest: Value } {
  const moves: Move[] = [];
  let rest = top;
  for (let move = moveOf(rest); move && sources.includes(move.source); move = moveOf(rest)) {
    moves.push(move);
    rest = move.base;
  }
  return { moves, rest };
}

/** The shuffle that gives the same as a chain, whose last insertion takes from `right`. */
function shuffleFor(top: Instruction, right: Value): { left: Value; mask: Mask } | undefined {
  let { moves, rest } = movesFrom(top, [right]);
  let left = rest.kind === 'poison' ? poison(right.type) : rest;
  const second = moveOf(rest)?.source;
  if (second?.type === right.type) {
    const longer = movesFrom(top, [second, right]);
    if ([second, right, poison(top.type)].includes(longer.rest))
      [{ moves, rest }, left] = [longer, second];
  }
  if (left.type !== right.type) return undefined;
  const offsetOf = (source: Value): number =>
    source === left && source !== right ? 0 : laneCount(left);
  const mask = maskOf(laneCount(top), (lane) => {
    if (rest.kind === 'poison') return POISON_LANE;
    return rest === left ? (isNullValue(rest) ? 0 : lane) : offsetOf(rest) + lane;
  });
  for (const { to, source, from } of moves.toReversed()) mask[to] = offsetOf(source) + from;
  return { left, mask };
}

/** Both operands of a shuffle have one type, so a shorter source is padded first. */
function padSource(top: Instruction, source: Value, cx: Combiner): boolean {
  const isInstruction = source.kind === 'instruction' && source.opcode !== 'phi';
  const extraction = top.operand(1) as Instruction;
  const place = isInstruction ? source.next : top.block.firstInsertionPoint;
  const length = laneCount(source);
  if (
    length >= laneCount(top) ||
    isConstant(source) ||
    place?.block !== top.block ||
    extraction.block !== top.block
  )
    return false;
  const readers = source.users
    .filter((user) => is(user, 'extractelement'))
    .filter((user) => user.block === top.block);
  return cx.rewrite(
    why`Padded ${source} to the length of ${top}, so that one shuffle can take from both`,
    () => {
      const padded = permute(
        new Builder(place),
        source,
        maskOf(laneCount(top), (lane) => (lane < length ? lane : POISON_LANE)),
      );
      for (const reader of readers) {
        cx.replaceUses(reader, new Builder(reader).extractElement(padded, reader.operand(1)));
        cx.worklist.push(reader);
      }
    },
  );
}

export const CHAIN_TO_SHUFFLE = combine(['insertelement'], (top, cx) => {
  const first = laneCount(top) > 0 && endsChain(top) ? moveOf(top) : undefined;
  if (!first) return false;
  const isPadded = !shuffleFor(top, first.source) && padSource(top, first.source, cx);
  const right = moveOf(top)?.source;
  const shuffle = right && shuffleFor(top, right);
  if (!shuffle) return isPadded;
  return cx.replace(
    top,
    why`${top} only moves lanes of vectors about, which one shuffle can do`,
    (b) => b.shuffle(shuffle.left, right, shuffle.mask),
  );
});

/** The same scalar, inserted lane after lane. */
export const CHAIN_TO_SPLAT = combine(['insertelement'], (top, cx) => {
  const [scalar, length] = [top.operand(1), laneCount(top)];
  if (length < 2 || !endsChain(top)) return false;
  const mask = maskOf(length, () => POISON_LANE);
  let first: Instruction = top;
  for (let link: Value = top; is(link, 'insertelement'); link = link.operand(0)) {
    const lane = laneNamedBy(link);
    if (lane === undefined || link.operand(1) !== scalar) return false;
    const isStart = lane === 0 && !is(link.operand(0), 'insertelement');
    if (link !== top && !link.hasOneUse && !isStart) return false;
    [mask[lane], first] = [0, link];
  }
  if (first === top || (first.operand(0).kind !== 'poison' && mask.includes(POISON_LANE)))
    return false;
  return cx.replace(
    top,
    why`${top} has ${scalar} in each lane that is not poison: it is a splat`,
    (b) => (laneNamedBy(first) === 0 ? permute(b, first, mask) : splat(b, scalar, top.type, mask)),
  );
});

const CONSTANT_INTO_BLEND = combine(['insertelement'], (inst, cx) => {
  const [[shuffle, element], lane, length] = [inst.operands, laneNamedBy(inst), laneCount(inst)];
  if (
    !is(shuffle, 'shufflevector') ||
    !shuffle.hasOneUse ||
    lane === undefined ||
    !isConstant(element)
  )
    return false;
  const [[source, constant], mask] = [shuffle.operands, shuffle.details.positions];
  const lanes =
    length > 0 && source.type === inst.type && isConstant(constant)
      ? membersOf(constant)
      : undefined;
  if (!lanes || !mask.every((position, at) => position < 0 || position % length === at))
    return false;
  return cx.replace(inst, why`${shuffle} can put in the constant of ${inst} with its own`, (b) =>
    b.shuffle(
      source,
      constantAggregate(inst.type, lanes.with(lane, element)),
      mask.with(lane, length + lane),
    ),
  );
});

/** The lane that is inserted is one that the shuffle below could have taken itself. */
const ONE_MORE_LANE = combine(['insertelement'], (inst, cx) => {
  const [[shuffle, element], lane] = [inst.operands, laneNamedBy(inst)];
  if (!is(shuffle, 'shufflevector') || lane === undefined || laneCount(inst) === 0) return false;
  const [source, mask] = [shuffle.operand(0), shuffle.details.positions];
  const isSplat =
    follows(mask, () => 0) &&
    is(source, 'insertelement') &&
    isBlank(source.operand(0)) &&
    laneNamedBy(source) === 0 &&
    source.operand(1) === element;
  const move = moveOf(inst);
  const isInPlace =
    (isPrefix(shuffle) || isPadding(shuffle)) && move?.source === source && move.from === lane;
  if (!isSplat && !isInPlace) return false;
  return cx.replace(inst, why`${shuffle} can take lane ${lane} as it takes the others`, (b) =>
    permute(b, source, mask.with(lane, isSplat ? 0 : lane)),
  );
});

export const INTO_SHUFFLE: Combines = [CONSTANT_INTO_BLEND, ONE_MORE_LANE];
