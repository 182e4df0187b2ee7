/**
 * Alias analysis: whether two locations may overlap, and what an instruction may do to one, which
 * is known as its mod/ref. Several analyses are asked in turn, and each may rule something out.
 *
 *   %a = alloca i32
 *   store i32 1, ptr %p     ; cannot touch %a: an argument is older than the alloca
 *   call void @g()          ; nor can this, as long as the address of %a has not been captured
 *
 * Answers are for one iteration of any loop, unless a location says `isOfAnyIteration`: a value that
 * both pointers use is taken to be the same.
 *
 * What was worked out is kept until the next edit, so an `AliasAnalysis` may be held during edits.
 */
import { mayTouchMemory, mayWriteMemory } from '../../ir/effects';
import type { IRFunction } from '../../ir/function';
import { isCallLike, type CallLike, type Instruction } from '../../ir/instruction';
import {
  Access,
  accessAnywhere,
  ANY_EFFECTS,
  effectsOn,
  type MemoryEffects,
} from '../../ir/memory-effects';
import { scalarType } from '../../ir/types';
import { argumentLocation, onlyLocationOf, type MemoryLocation } from './location';
import { providersFor } from './pipeline';
import { MAY_ALIAS, NO_ALIAS } from './provider';
import type { AliasProvider, AliasResult, AliasStack, Overlap } from './provider';

export { argumentLocation, locationOf, onlyLocationOf, type MemoryLocation } from './location';
export { isLocalObject, underlyingObject, underlyingObjects } from './objects';

/** An ordered access lets the writes of other threads be seen, wherever they were made. */
function synchronizes(inst: Instruction): boolean {
  const ordering = 'ordering' in inst.details ? inst.details.ordering : undefined;
  if (ordering === undefined || ordering === 'unordered') return false;
  return ordering !== 'monotonic' || inst.opcode === 'load' || inst.opcode === 'store';
}

function touchesOnlyArguments(effects: MemoryEffects): boolean {
  return (effects & ~effectsOn('argmem', Access.readwrite)) === 0;
}

function pointerArguments(call: CallLike): number[] {
  return call.args.flatMap(({ type }, index) => (scalarType(type).kind === 'pointer' ? index : []));
}

/** The accesses that conflict with this one: two reads never do. */
function conflictingWith(access: number): number {
  if (access & Access.write) return Access.readwrite;
  return access === Access.read ? Access.write : Access.none;
}

/** Every access below is bits of `Access`. */
export class AliasAnalysis implements AliasStack {
  private readonly providers: readonly AliasProvider[];

  /** With `asksCapturedBefore`, a local object counts as private until it is captured. */
  constructor(
    readonly fn: IRFunction,
    readonly asksCapturedBefore = false,
  ) {
    this.providers = providersFor(fn.module);
  }

  overlap(a: MemoryLocation, b: MemoryLocation): Overlap {
    return this.alias(a, b).kind;
  }

  /** The same, with the offset of a partial overlap where that is known. */
  alias(a: MemoryLocation, b: MemoryLocation): AliasResult {
    for (const provider of this.providers) {
      const result = provider.alias?.(a, b, this) ?? MAY_ALIAS;
      if (result !== MAY_ALIAS) return result;
    }
    return MAY_ALIAS;
  }

  /** Whether nothing writes the location while the function runs. */
  isConstant(location: MemoryLocation): boolean {
    return (this.accessMask(location) & Access.write) === 0;
  }

  mayBeErrno(location: MemoryLocation): boolean {
    return this.providers.every((provider) => provider.mayBeErrno?.(location, this) ?? true);
  }

  /** What the call may do to each kind of memory. */
  effectsOf(call: CallLike): MemoryEffects {
    let effects = ANY_EFFECTS;
    for (const provider of this.providers) effects &= provider.effectsOf?.(call) ?? effects;
    return effects;
  }

  /** What the attributes of one argument allow the call to do through it. */
  accessThrough(call: CallLike, index: number): number {
    return this.allowedByAll((provider) => provider.accessThrough?.(call, index));
  }

  /** What the instruction may do to the location. */
  access(inst: Instruction, location: MemoryLocation): number {
    if (isCallLike(inst)) {
      const access = this.allowedByAll((provider) => provider.accessByCall?.(inst, location, this));
      return access && access & this.accessMask(location);
    }
    if (!mayTouchMemory(inst)) return Access.none;
    const own = onlyLocationOf(inst);
    if (!own) return this.accessMask(location);
    if (synchronizes(inst)) return Access.readwrite;
    if (this.alias(own, location) === NO_ALIAS) return Access.none;
    if (inst.opcode === 'load') return Access.read;
    return (inst.opcode === 'store' ? Access.write : Access.readwrite) & this.accessMask(location);
  }

  mayWrite(inst: Instruction, location: MemoryLocation): boolean {
    return mayWriteMemory(inst) && (this.access(inst, location) & Access.write) !== 0;
  }

  /** What the instruction may do to memory that `call` touches, where their order could matter. */
  accessAgainstCall(inst: Instruction, call: CallLike): number {
    if (isCallLike(inst)) return this.accessBetweenCalls(inst, call);
    if (!mayTouchMemory(inst)) return Access.none;
    const own = onlyLocationOf(inst);
    const isApart = own && !synchronizes(inst) && this.access(call, own) === Access.none;
    return isApart ? Access.none : Access.readwrite;
  }

  /** Whether `writer` may change anything that the call reads or writes. */
  mayClobber(writer: Instruction, call: CallLike): boolean {
    return mayWriteMemory(writer) && (this.accessAgainstCall(writer, call) & Access.write) !== 0;
  }

  private accessBetweenCalls(call: CallLike, other: CallLike): number {
    const [effects, othersEffects] = [this.effectsOf(call), this.effectsOf(other)];
    const [own, others] = [accessAnywhere(effects), accessAnywhere(othersEffects)];
    if (!(own & conflictingWith(others))) return Access.none;
    const allowed =
      own & this.allowedByAll((provider) => provider.accessBetweenCalls?.(call, other, this));
    if (allowed === Access.none) return allowed;
    let access: number = Access.none;
    if (touchesOnlyArguments(othersEffects)) {
      for (const index of pointerArguments(other)) {
        const conflicts = conflictingWith(this.accessThrough(other, index));
        access |= conflicts & this.access(call, argumentLocation(other, index));
      }
    } else if (touchesOnlyArguments(effects)) {
      for (const index of pointerArguments(call)) {
        const through = this.accessThrough(call, index);
        const met = this.access(other, argumentLocation(call, index));
        if (met & conflictingWith(through)) access |= through;
      }
    } else access = allowed;
    return access & allowed;
  }

  /** What can be done to the location at all, and matter. */
  accessMask(location: MemoryLocation): number {
    return this.allowedByAll((provider) => provider.accessMask?.(location, this));
  }

  private allowedByAll(ask: (provider: AliasProvider) => number | undefined): number {
    let access: number = Access.readwrite;
    for (const provider of this.providers) {
      access &= ask(provider) ?? access;
      if (access === Access.none) break;
    }
    return access;
  }
}
