/**
 * Reading shuffles. A mask says, for each lane of the result, which lane of the two operands it
 * takes: those of the second are numbered after those of the first, and -1 stands for poison.
 */
import { integerValue, isUndefOrPoison, splatElement } from '../../../core/ir/constants';
import {
  intrinsicOf,
  is,
  isBinary,
  type Instruction,
  type InstructionOf,
} from '../../../core/ir/instruction';
import { memberCount, type Type } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';

export type Mask = readonly number[];
export type Shuffle = InstructionOf<'shufflevector'>;

export const POISON_LANE = -1;

/** Longer vectors are not taken apart, as each combine costs time for every lane. */
const MAX_LANES = 4096;

/** 0 for what is no vector, or one whose lanes cannot be listed. */
export function laneCount({ type }: { readonly type: Type }): number {
  return type.kind === 'vector' && !type.scalable && type.length <= MAX_LANES ? type.length : 0;
}

export function maskOf(length: number, pick: (lane: number) => number): number[] {
  return Array.from({ length }, (_, lane) => pick(lane));
}

export function areSameMask(a: Mask, b: Mask): boolean {
  return a.length === b.length && a.every((position, lane) => position === b[lane]);
}

/** Whether each lane that is not poison takes the position that `expected` gives. */
export function follows(mask: Mask, expected: (lane: number) => number): boolean {
  return mask.every((position, lane) => position === POISON_LANE || position === expected(lane));
}

/** The mask for the same shuffle with its operands, of `length` lanes each, exchanged. */
export function exchanged(mask: Mask, length: number): number[] {
  return mask.map((position) => (position < 0 ? position : (position + length) % (2 * length)));
}

/** The one position that all lanes take, apart from those that are poison. */
export function splatPosition(mask: Mask): number | undefined {
  const position = mask.find((own) => own !== POISON_LANE);
  return position !== undefined && follows(mask, () => position) ? position : undefined;
}

/** The lane that an `extractelement` or `insertelement` names, if that is a constant and exists. */
export function laneNamedBy(inst: Instruction): number | undefined {
  const index = integerValue(inst.operand(inst.operandCount - 1));
  return index !== undefined && index < memberCount(inst.operand(0).type)
    ? Number(index)
    : undefined;
}

/** Whether no lane of it holds anything. */
export function isBlank(vector: Value): boolean {
  return vector.kind === 'aggregate'
    ? vector.operands.every(isUndefOrPoison)
    : isUndefOrPoison(vector);
}

/** A shuffle of one vector: its second operand is poison. */
export function isUnary(value: Value): value is Shuffle {
  return is(value, 'shufflevector') && value.operand(1).kind === 'poison';
}

/** A blend keeps every lane in its place, and takes some from each operand. */
export function isBlend(value: Value): boolean {
  if (!is(value, 'shufflevector')) return false;
  const [mask, length] = [value.details.positions, laneCount(value.operand(0))];
  return (
    mask.length === length &&
    mask.every((position, lane) => position < 0 || position % length === lane) &&
    mask.some((position) => position >= length) &&
    mask.some((position, lane) => position === lane)
  );
}

/** Whether it gives the first lanes of its first operand, and no others. */
export function isPrefix(shuffle: Shuffle): boolean {
  const mask = shuffle.details.positions;
  return mask.length < laneCount(shuffle.operand(0)) && follows(mask, (lane) => lane);
}

/** Whether it gives its first operand, with lanes of poison after it. */
export function isPadding(shuffle: Shuffle): boolean {
  const [mask, length] = [shuffle.details.positions, laneCount(shuffle.operand(0))];
  return (
    length > 0 &&
    mask.length > length &&
    follows(mask, (lane) => (lane < length ? lane : POISON_LANE))
  );
}

const MAX_SPLAT_DEPTH = 6;

/** Whether all its lanes are equal. */
export function isSplat(value: Value, depth = 0): boolean {
  if (is(value, 'shufflevector')) return new Set(value.details.positions).size === 1;
  if (!isBinary(value) && !is(value, 'select')) return splatElement(value) !== undefined;
  return depth < MAX_SPLAT_DEPTH && value.operands.every((operand) => isSplat(operand, depth + 1));
}

/** `x`, if the value is `llvm.vector.reverse(x)`. */
export function unreversed(value: Value): Value | undefined {
  return is(value, 'call') && intrinsicOf(value) === 'llvm.vector.reverse'
    ? value.operand(0)
    : undefined;
}
