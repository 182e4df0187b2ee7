/**
 * Loads, stores and calls. Memory has a generation, which ends at every write and wherever paths
 * meet. What was read or written in the present generation is still there. With `memssa`, so is
 * what is older, if the nearest write that may clobber it is older still.
 */
import { locationOf } from '../../../core/analysis/alias';
import type { LocationSize } from '../../../core/analysis/alias/location';
import { memorySSA } from '../../../core/analysis/memory-ssa';
import { clobberOf, type Clobber } from '../../../core/analysis/memory-ssa/walker';
import { integerValue } from '../../../core/ir/constants';
import { erase } from '../../../core/ir/edit';
import {
  isUnorderedAccess,
  mayReadMemory,
  mayThrow,
  mayWriteMemory,
} from '../../../core/ir/effects';
import {
  is,
  type CallLike,
  type Instruction,
  type Load,
  type Store,
} from '../../../core/ir/instruction';
import { isMemset } from '../../../core/ir/memory-operations';
import type { Value } from '../../../core/ir/values';
import { replaceAndErase } from '../../../core/transform/dead-code';
import {
  isCompatibleOperation,
  keepCommonPromises,
} from '../../../core/transform/merge-instructions';
import { mergeMetadata } from '../../../core/transform/merge-metadata';
import type { PassContext } from '../../pass';
import { why, type Reason } from '../../reason';
import { ByComputation } from './keys';
import { ScopedMap } from './scoped-map';

export interface Generation {
  /** Grows along every path. */
  readonly number: number;
  /** Why the one before it ended. */
  readonly cause: Reason;
}

interface Seen<I> {
  readonly inst: I;
  readonly generation: Generation;
}

/** After this many walks of MemorySSA in one function, any write counts, as in `opt`. */
const MAX_WALKS = 500;

function valueOf(access: Load | Store): Value {
  return access.opcode === 'load' ? access : access.value;
}

export class KnownMemory {
  generation: Generation = { number: 0, cause: why`the function starts` };
  /** The last store in this block, while nothing can have seen what it wrote. */
  private unseenStore: Store | undefined;
  private readonly accesses: ScopedMap<Value, Seen<Load | Store>>;
  private readonly calls: ByComputation<Seen<CallLike>>;
  /** For a pointer and a size, the generation since which those bytes cannot change. */
  private readonly invariantSince: ScopedMap<string, Generation>;
  private walks = 0;

  constructor(
    undo: (() => void)[],
    private readonly cx: PassContext<{ memssa: boolean }>,
  ) {
    this.accesses = new ScopedMap(undo);
    this.calls = new ByComputation(undo);
    this.invariantSince = new ScopedMap(undo);
  }

  startBlock(generation: Generation): void {
    this.generation = generation;
    this.unseenStore = undefined;
  }

  endGeneration(cause: Reason): void {
    this.generation = { number: this.generation.number + 1, cause };
  }

  visit(inst: Instruction): void {
    if (inst.opcode === 'load') return this.visitLoad(inst);
    if (inst.opcode === 'store') return this.visitStore(inst);
    const intrinsic = is(inst, 'call') ? inst.intrinsic : undefined;
    if (intrinsic === 'llvm.invariant.start') {
      if (!inst.hasUses) this.noteInvariant(inst.operand(1), integerValue(inst.operand(0)));
      return;
    }
    if (mayReadMemory(inst) || mayThrow(inst)) this.unseenStore = undefined;
    if (is(inst, 'call') && !(mayReadMemory(inst) && mayWriteMemory(inst))) {
      return this.visitCall(inst);
    }
    const isRelease = inst.opcode === 'fence' && inst.details.ordering === 'release';
    if (mayWriteMemory(inst) && !isRelease && intrinsic !== 'llvm.experimental.guard') {
      this.endGeneration(why`${inst} may write to memory`);
    }
  }

  private noteInvariant(pointer: Value, size: LocationSize | undefined): void {
    const key = `${pointer.id} ${size}`;
    if (!this.invariantSince.get(key)) this.invariantSince.set(key, this.generation);
  }

  /** Why memory may no longer be as the earlier instruction left it, if there is a reason. */
  private changeSince(
    { inst, generation }: Seen<Instruction>,
    later: Load | Store | CallLike,
  ): Reason | undefined {
    if (generation === this.generation) return undefined;
    if (later.opcode === 'load' || later.opcode === 'store') {
      const since = this.invariantSince.get(`${later.pointer.id} ${locationOf(later).size}`);
      if (later.metadata('invariant.load')) return undefined;
      if (since && since.number <= generation.number) return undefined;
    }
    if (!this.cx.options.memssa) return this.generation.cause;
    const memory = memorySSA(later.fn);
    if (!memory.kindOf(inst) || !memory.kindOf(later)) return undefined;
    const { version, writer }: Clobber =
      ++this.walks > MAX_WALKS ? { version: memory.definingAccess(later) } : clobberOf(later);
    if (memory.dominates(version, inst)) return undefined;
    return writer ? why`${writer} may write there` : why`there are too many writes to check`;
  }

  private visitLoad(load: Load): void {
    if (!isUnorderedAccess(load)) this.endGeneration(why`${load} is volatile or ordered`);
    if (load.metadata('invariant.load')) this.noteInvariant(load.pointer, locationOf(load).size);
    const seen = isUnorderedAccess(load) ? this.accesses.get(load.pointer) : undefined;
    const isAsAtomic = !load.details.ordering || seen?.inst.details.ordering !== undefined;
    if (seen && isAsAtomic && valueOf(seen.inst).type === load.type) {
      const { inst } = seen;
      const change = this.changeSince(seen, load);
      if (!change) {
        const reason = is(inst, 'load')
          ? why`${load} reads what ${inst} read, and nothing has written there since`
          : why`${load} is ${inst.value}, which was just stored at ${load.pointer}`;
        return this.cx.rewrite(reason, () => {
          if (is(inst, 'load')) mergeMetadata(inst, load, false);
          replaceAndErase(load, valueOf(inst));
        });
      }
      this.cx.missed(why`${load} may no longer be ${valueOf(inst)}: ${change}`);
    }
    this.accesses.set(load.pointer, { inst: load, generation: this.generation });
    this.unseenStore = undefined;
  }

  private visitStore(store: Store): void {
    const { pointer, value } = store;
    const isPlain = isUnorderedAccess(store);
    const seen = this.accesses.get(pointer);
    if (isPlain && seen?.inst === value && !this.changeSince(seen, store)) {
      const reason = why`Deleted the store of ${value}: ${pointer} still holds that value`;
      return this.cx.rewrite(reason, () => erase(store));
    }
    this.endGeneration(why`the store to ${pointer} may write to the same place`);
    const unseen = this.unseenStore;
    if (isPlain && unseen?.pointer === pointer && unseen.value.type === value.type) {
      const cause = why`${pointer} is overwritten before anything reads it`;
      this.cx.rewrite(why`Deleted the store of ${unseen.value}: ${cause}`, () => erase(unseen));
    }
    this.accesses.set(pointer, { inst: store, generation: this.generation });
    this.unseenStore = isPlain ? store : undefined;
  }

  /** For a call that only reads, or only writes: doing it again at once changes nothing. */
  private visitCall(call: CallLike): void {
    const key = this.calls.keyOf(call);
    const seen = call.fn.attributes.fn.has('presplitcoroutine') ? undefined : this.calls.get(key);
    const isRepeat =
      seen &&
      !isMemset(call) &&
      call.details.tail !== 'musttail' &&
      isCompatibleOperation(seen.inst, call) &&
      mayReadMemory(seen.inst) === mayReadMemory(call) &&
      mayWriteMemory(seen.inst) === mayWriteMemory(call);
    if (isRepeat && !this.changeSince(seen, call)) {
      return this.cx.rewrite(why`${call} repeats ${seen.inst}, and memory has not changed`, () => {
        keepCommonPromises(seen.inst, call, false);
        replaceAndErase(call, seen.inst);
      });
    }
    if (mayWriteMemory(call)) this.endGeneration(why`${call} may write to memory`);
    this.calls.set(key, { inst: call, generation: this.generation });
  }
}
