/**
 * Dead store elimination: deletes a write that nothing can read, because it is overwritten first or
 * its object comes to an end, and a write that changes nothing.
 *
 *   store i32 1, ptr %p
 *   store i32 7, ptr %q              store i32 7, ptr %q
 *   store i32 2, ptr %p      =>      store i32 2, ptr %p
 *
 * Each write is taken as a killer in turn. `candidates.ts` climbs MemorySSA to the earlier writes
 * that it covers, and `liveness.ts` goes down from each of those in search of a read.
 */
import { underlyingObject } from '../../../core/analysis/alias/objects';
import { isHiddenOnReturn } from '../../../core/analysis/object-visibility';
import type { Instruction } from '../../../core/ir/instruction';
import type { Value } from '../../../core/ir/values';
import { addTo } from '../../../core/support/lists';
import { definePass } from '../../pass';
import { why, type Reason } from '../../reason';
import { accessWords, accessWordsFrom } from '../../shared/access-words';
import { CandidateSearch } from './candidates';
import { explainLiveWrite } from './explain';
import { removeIdleWrite, removeRepeatedWrite } from './idle';
import { mayBeReadLater } from './liveness';
import { coverPart, trimCoveredEnds } from './partial';
import { State } from './state';
import { killersIn, removableWrite, type Killer, type Write } from './writes';
import { foldIntoAllocation } from './zeroed-allocation';
import { Flag } from '../../../core/ir/flags';

export const dse = definePass({
  name: 'dse',
  className: 'DSEPass',
  summary: 'Delete stores that nothing can read',
  whenIdle: 'something may read every store',
  run(fn, cx) {
    const state = new State(fn, cx);
    for (const inst of state.writes) {
      if (!inst.parent) continue;
      for (const killer of killersIn(inst, state.aliases))
        if (inst.parent) killEarlierWrites(killer, state);
      if (inst.parent && !removeIdleWrite(inst, state)) foldIntoAllocation(inst, state);
    }
    trimCoveredEnds(state);
    for (const inst of state.writes) if (inst.parent) removeRepeatedWrite(inst, state);
    removeLastWrites(state);
    if (cx.isQuiet) return;
    const considered = new Set(state.writes);
    for (const inst of fn.instructions) if (considered.has(inst)) explainLiveWrite(inst, state);
  },
});

function killEarlierWrites(killer: Killer, state: State): void {
  for (const { write, coverage } of new CandidateSearch(killer, state)) {
    if (keepsPromiseToInitialize(write, killer)) continue;
    if (coverage.kind === 'whole') {
      state.remove(
        write.inst,
        why`Deleted ${accessWords(write.inst)}: ${fate(killer, write)} before anything can read it`,
      );
    } else if (
      coverage.kind === 'part' &&
      coverPart(write, killer, coverage.span, state) === 'merged'
    )
      return;
  }
}

/** `initializes` promises that the first access is a plain write, which the killer is not. */
function keepsPromiseToInitialize({ object }: Write, { inst }: Killer): boolean {
  if (object.kind !== 'argument' || !object.attributes.has('initializes')) return false;
  return (
    inst.opcode === 'store' && (inst.details.ordering !== undefined || inst.has(Flag.volatile))
  );
}

function fate({ inst, role }: Killer, write: Write): Reason {
  const actions = {
    writes: 'overwrites it',
    initializes: 'promises to overwrite it',
    frees: 'frees its object',
    ends: 'ends its object',
  };
  return why`${accessWordsFrom(inst, write.inst)} ${actions[role]}`;
}

/** The last writes to objects that the caller cannot see. */
function removeLastWrites(state: State): void {
  const pending = new Set(state.writes.toReversed());
  // A write may have to wait until the store that captured its object is gone.
  const waiting = new Map<Value, Instruction[]>();
  for (const inst of pending) {
    pending.delete(inst);
    const write = inst.parent && removableWrite(inst);
    if (!write) continue;
    if (!isHiddenOnReturn(write.object)) addTo(waiting, write.object, inst);
    else if (!mayBeReadLater(write, state)) {
      const stored = underlyingObject(inst.operand(0));
      state.remove(
        inst,
        why`Deleted ${accessWords(inst)}: nothing reads it before the function ends, and after that nobody can reach ${write.object}`,
      );
      for (const other of waiting.get(stored) ?? []) pending.add(other);
      waiting.delete(stored);
    }
  }
}
