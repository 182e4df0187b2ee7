/** Finds the places in memory that a loop treats as variables, and tells who else can see them. */
import { isLocalObject, locationOf, underlyingObject } from '../../../core/analysis/alias';
import type { AliasAnalysis, MemoryLocation } from '../../../core/analysis/alias';
import { mayBeCaptured } from '../../../core/analysis/captures';
import type { Loop } from '../../../core/analysis/loops';
import {
  is,
  isCallLike,
  type Instruction,
  type Load,
  type Store,
} from '../../../core/ir/instruction';
import { inListOrder } from '../../../core/ir/use';
import type { Value } from '../../../core/ir/values';
import { why } from '../../reason';
import type { Site } from './site';

export type Access = Load | Store;

/** One place, at an invariant address, that the loop writes only through these accesses. */
export interface Variable {
  readonly accesses: readonly Access[];
  /** Something else in the loop that may read it. */
  readonly otherReader: Instruction | undefined;
}

export function findVariables({ loop, memory, cx }: Site): Variable[] {
  if (memory.isTooLarge) return [];
  const { accesses: all, aliases } = memory;
  const fixed = all.filter((inst) => is(inst, 'load') || is(inst, 'store'));
  const waiting = new Set(
    fixed.filter(({ pointer }) => pointer.tracksUses && loop.isInvariant(pointer)),
  );
  const candidates = new Set<Instruction>(waiting);
  const variables: Variable[] = [];
  for (const first of waiting) {
    const isSamePlace = (other: Access): boolean =>
      other.pointer === first.pointer ||
      aliases.overlap(locationOf(first), locationOf(other)) === 'must';
    const group = [...waiting].filter(isSamePlace);
    for (const access of group) waiting.delete(access);
    if (!group.some((access) => is(access, 'store'))) continue;

    const members = new Set<Instruction>(group);
    const locations = group.map(locationOf);
    const touches = (other: Instruction): boolean =>
      !members.has(other) && locations.some((at) => mayTouch(other, at, aliases));
    const rival = all.find(
      (other) =>
        (candidates.has(other) || locations.some((at) => aliases.mayWrite(other, at))) &&
        touches(other),
    );
    if (rival) {
      cx.missed(
        why`The value at ${first.pointer} stays in memory during the loop:
          ${rival} in ${rival.block} may touch it too`,
      );
      continue;
    }
    // The order of uses decides which access lends its name to the new phis.
    const uses = group.flatMap(({ operandUses }) => operandUses);
    const named = [...new Set(group.map(({ pointer }) => pointer))]
      .flatMap((pointer) => inListOrder(uses.filter(({ value }) => value === pointer)))
      .map(({ user }) => user)
      .filter((user) => is(user, 'load') || is(user, 'store'));
    variables.push({ accesses: [...new Set(named)], otherReader: all.find(touches) });
  }
  return variables;
}

/** A `monotonic` access orders only those to its own address. */
function mayTouch(inst: Instruction, location: MemoryLocation, aliases: AliasAnalysis): boolean {
  if ((is(inst, 'load') || is(inst, 'store')) && inst.details.ordering === 'monotonic') {
    return aliases.overlap(locationOf(inst), location) !== 'no';
  }
  return aliases.access(inst, location) !== 0;
}

function isHiddenDuring(object: Value, loop: Loop): boolean {
  return isLocalObject(object) && !mayBeCaptured(object, loop.header.terminator);
}

/** Whether the caller cannot read the place after an exception. */
export function isUnseenAfterThrow(pointer: Value, loop: Loop): boolean {
  const object = underlyingObject(pointer);
  if (object.kind === 'argument') {
    return object.attributes.has('byval') || object.attributes.has('dead_on_unwind');
  }
  return is(object, 'alloca') || isHiddenDuring(object, loop);
}

/** Whether the place can be written, and no other thread can know of it. */
export function isPrivate(pointer: Value, loop: Loop): boolean {
  const object = underlyingObject(pointer);
  const isWritable =
    object.kind === 'argument'
      ? object.attributes.has('byval') || isWholeWritableArgument(pointer)
      : is(object, 'alloca') || isCallLike(object);
  return isWritable && isHiddenDuring(object, loop);
}

/** `writable` covers only the bytes that are also `dereferenceable`. */
function isWholeWritableArgument(pointer: Value): boolean {
  if (pointer.kind !== 'argument' || !pointer.attributes.has('writable')) return false;
  const covered = pointer.attributes.number('dereferenceable') ?? 0n;
  return pointer.users.every((user) => {
    const size = is(user, 'store') ? locationOf(user).size : 0n;
    return typeof size === 'bigint' && size <= covered;
  });
}
