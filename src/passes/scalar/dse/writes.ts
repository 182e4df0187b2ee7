/** What an instruction writes, whether it may be deleted, and what it may read. */
import type { AliasAnalysis } from '../../../core/analysis/alias';
import {
  argumentLocation,
  locationOf,
  wholeObject,
  type MemoryLocation,
} from '../../../core/analysis/alias/location';
import { underlyingObject } from '../../../core/analysis/alias/objects';
import { intrinsicSet } from '../../../core/facts/intrinsics';
import { freedPointer } from '../../../core/facts/library/allocators';
import {
  alwaysContinues,
  isUnorderedAccess,
  mayReadMemory,
  mayWriteMemory,
  onlyReadsThrough,
  onlyWrittenPointer,
  touchesOnlyInaccessibleMemory,
} from '../../../core/ir/effects';
import {
  intrinsicOf,
  is,
  isCallLike,
  type Details,
  type Instruction,
} from '../../../core/ir/instruction';
import { Access } from '../../../core/ir/memory-effects';
import { isVolatile } from '../../../core/ir/memory-operations';
import type { Value } from '../../../core/ir/values';
import { isLifetimeMarker } from '../../../core/transform/dead-code';
import { initializedLocations } from './initializes';

export interface Write {
  readonly inst: Instruction;
  readonly location: MemoryLocation;
  /** What the location is a part of. */
  readonly object: Value;
}

/** An instruction after which the earlier contents of a location are of no account. */
export interface Killer extends Write {
  readonly role: 'writes' | 'initializes' | 'frees' | 'ends';
}

function writeAt(inst: Instruction, location: MemoryLocation): Write {
  return { inst, location, object: underlyingObject(location.pointer) };
}

/** For an instruction that writes in one place only. */
export function writeOf(inst: Instruction): Write | undefined {
  if (is(inst, 'store')) return writeAt(inst, locationOf(inst));
  if (!isCallLike(inst) || !mayWriteMemory(inst)) return undefined;
  const pointer = onlyWrittenPointer(inst);
  if (pointer?.type.kind !== 'pointer') return undefined;
  const [index, ...others] = inst.args.flatMap((arg, at) =>
    arg === pointer && !onlyReadsThrough(inst, at) ? at : [],
  );
  return writeAt(
    inst,
    others.length > 0 ? { ...wholeObject(pointer), tagged: inst } : argumentLocation(inst, index),
  );
}

/** The same, if that write is all that the instruction is for. */
export function removableWrite(inst: Instruction): Write | undefined {
  const isRemovable = is(inst, 'store')
    ? isUnorderedAccess(inst)
    : is(inst, 'call') &&
      !isVolatile(inst) &&
      !isLifetimeMarker(inst) &&
      !inst.hasUses &&
      alwaysContinues(inst);
  return isRemovable ? writeOf(inst) : undefined;
}

/** For `free`, and the end of a lifetime. */
export function endingOf(inst: Instruction): Killer | undefined {
  if (!isCallLike(inst)) return undefined;
  if (inst.intrinsic === 'llvm.lifetime.end')
    return { ...writeAt(inst, argumentLocation(inst, 0)), role: 'ends' };
  const pointer = freedPointer(inst);
  return pointer && { ...writeAt(inst, { pointer, size: 'onward' }), role: 'frees' };
}

export function killersIn(inst: Instruction, aliases: AliasAnalysis): Killer[] {
  const ending = endingOf(inst);
  if (ending) return [ending];
  const write = writeOf(inst);
  const killers: Killer[] = write ? [{ ...write, role: 'writes' }] : [];
  for (const location of isCallLike(inst) ? initializedLocations(inst, aliases) : []) {
    killers.push({ ...writeAt(inst, location), role: 'initializes' });
  }
  return killers;
}

/** These claim to touch memory only so as to keep their place. */
const MARKERS = intrinsicSet(
  'llvm.lifetime.*',
  'llvm.invariant.end',
  'llvm.launder.invariant.group',
  'llvm.assume',
);

export function isMarker(inst: Instruction): boolean {
  return MARKERS.has(intrinsicOf(inst));
}

/** Whether it lets another thread see the writes before it, or is ordered with theirs. */
export function isSynchronizing(inst: Instruction): boolean {
  const { ordering, failureOrdering }: Partial<Details> = inst.details;
  return [ordering, failureOrdering].some(
    (each) => each && each !== 'unordered' && each !== 'monotonic',
  );
}

export function mayRead(
  inst: Instruction,
  location: MemoryLocation,
  aliases: AliasAnalysis,
): boolean {
  if (is(inst, 'store')) return isSynchronizing(inst);
  if (isMarker(inst) || !mayReadMemory(inst) || touchesOnlyInaccessibleMemory(inst)) return false;
  return (aliases.access(inst, location) & Access.read) !== 0;
}
