/** What the parts of the pass share. */
import { AliasAnalysis } from '../../../core/analysis/alias';
import {
  argumentLocation,
  locationOf,
  type MemoryLocation,
} from '../../../core/analysis/alias/location';
import { underlyingObject } from '../../../core/analysis/alias/objects';
import { memorySSA, type MemorySSA, type MemoryVersion } from '../../../core/analysis/memory-ssa';
import { clobberOfLocation, type Clobber } from '../../../core/analysis/memory-ssa/walker';
import { diesOnUnwind } from '../../../core/analysis/object-visibility';
import { distanceBetween } from '../../../core/analysis/pointers';
import { isAvailable, type LibraryName } from '../../../core/facts/library';
import { isSimpleAccess, mayThrow } from '../../../core/ir/effects';
import type { IRFunction } from '../../../core/ir/function';
import { is, isCallLike, type Instruction } from '../../../core/ir/instruction';
import { Access } from '../../../core/ir/memory-effects';
import { isMemoryIntrinsic } from '../../../core/ir/memory-operations';
import type { Value } from '../../../core/ir/values';
import type { DataLayout } from '../../../core/target/data-layout';
import { AssignmentIndex } from '../../../core/transform/debug-info/assignments';
import type { PassContext } from '../../pass';
import { why, type Reason } from '../../reason';
import { accessWords } from '../../shared/access-words';

export class State {
  readonly aliases: AliasAnalysis;
  readonly memory: MemorySSA;
  readonly layout: DataLayout;
  readonly assignments: AssignmentIndex;
  /** The near misses of the latest round. Only those of the last one are still true at the end. */
  readonly misses = new Map<Instruction, Reason>();

  /** Where `opt` makes a change that is wrong. */
  readonly notes = new Map<Instruction, Reason>();

  constructor(
    readonly fn: IRFunction,
    readonly cx: PassContext<unknown>,
    private readonly ignoresLibrary: boolean,
  ) {
    this.aliases = new AliasAnalysis(fn, true);
    this.memory = memorySSA(fn);
    this.layout = fn.module.layout;
    this.assignments = new AssignmentIndex(fn);
  }

  /** A new intrinsic may become a call of the library, which freestanding code does not have. */
  mayCall(...names: LibraryName[]): boolean {
    return this.ignoresLibrary || names.every((name) => isAvailable(name, this.fn));
  }

  miss(inst: Instruction, reason: Reason): false {
    if (!this.misses.has(inst)) this.misses.set(inst, reason);
    return false;
  }

  change(reason: Reason, edit: () => void): true {
    this.cx.rewrite(reason, edit);
    return true;
  }

  /** The nearest version of memory above the instruction in which the location may have changed. */
  lastWrite(inst: Instruction, location: MemoryLocation): MemoryVersion {
    return clobberOfLocation(this.memory.definingAccess(inst), location, this.aliases).version;
  }

  /**
   * What may change the location, but for its first `skipped` bytes, after `start` and before `end`,
   * which it dominates.
   */
  writeBetween(
    start: Instruction,
    end: Instruction,
    location: MemoryLocation,
    skipped = 0n,
  ): Reason | undefined {
    const above = (inst: Instruction): Clobber =>
      clobberOfLocation(this.memory.definingAccess(inst), location, this.aliases);
    let { version, writer } = above(end);
    while (
      version.kind === 'instruction' &&
      version !== start &&
      this.endsWithin(version, location.pointer, skipped)
    ) {
      ({ version, writer } = above(version));
    }
    const isFar = this.memory.kindOf(end) === 'use' && start.block !== end.block;
    if (!isFar && this.memory.dominates(version, start)) return undefined;
    return why`${writer && !isFar ? accessWords(writer) : 'something'} may change ${location.pointer} in between`;
  }

  /** Whether it is a plain write that reaches no further than so many bytes from the pointer. */
  private endsWithin(write: Instruction, pointer: Value, bytes: bigint): boolean {
    const stored = is(write, 'store') && isSimpleAccess(write) ? locationOf(write) : undefined;
    const location =
      isCallLike(write) && isMemoryIntrinsic(write) ? argumentLocation(write, 0) : stored;
    if (typeof location?.size !== 'bigint') return false;
    const begin = distanceBetween(this.layout, pointer, location.pointer);
    return begin !== undefined && begin + location.size <= bytes;
  }

  touches(inst: Instruction, location: MemoryLocation): boolean {
    return !!this.memory.kindOf(inst) && this.aliases.access(inst, location) !== Access.none;
  }

  /** What may throw, from `start` until `end` in its block, and so show the pointer's object to the caller. */
  exposureBetween(start: Instruction, end: Instruction, pointer: Value): Instruction | undefined {
    if (this.fn.attributes.fn.has('nounwind') || diesOnUnwind(underlyingObject(pointer)))
      return undefined;
    return mayThrow(start) ? start : findBetween(start, end, mayThrow);
  }
}

/** The first that passes the test, of those below `start` and above `end` in their block. */
export function findBetween(
  start: Instruction,
  end: Instruction,
  test: (inst: Instruction) => boolean,
): Instruction | undefined {
  for (let inst = start.next; inst && inst !== end; inst = inst.next) if (test(inst)) return inst;
  return undefined;
}
