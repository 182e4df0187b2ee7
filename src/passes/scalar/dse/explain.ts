/** Says of a write that stays what may read it. */
import { locationOf } from '../../../core/analysis/alias/location';
import { isHiddenOnReturn, isHiddenOnUnwind } from '../../../core/analysis/object-visibility';
import { mayThrow } from '../../../core/ir/effects';
import { is, type Instruction } from '../../../core/ir/instruction';
import { isMemoryIntrinsic, isVolatile } from '../../../core/ir/memory-operations';
import { why, type Reason } from '../../reason';
import { accessWords, accessWordsFrom } from '../../shared/access-words';
import { isEndedBy } from './coverage';
import { isOnEveryPath, MAX_SCANNED, overwritesWhole } from './liveness';
import type { State } from './state';
import {
  endingOf,
  isMarker,
  isSynchronizing,
  mayRead,
  removableWrite,
  writeOf,
  type Write,
} from './writes';

interface Future {
  /** The nearest instruction that may see what was written. */
  observer?: Instruction;
  overwrite?: Instruction;
  isKnown: boolean;
}

function futureOf(write: Write, state: State): Future {
  const { memory, aliases } = state;
  const isExposed = !isHiddenOnUnwind(write.object);
  const future: Future = { isKnown: true };
  const met = new Set(memory.usersOf(write.inst));
  for (const access of met) {
    if (met.size >= MAX_SCANNED) return { ...future, isKnown: false };
    if (access.kind === 'instruction') {
      const ending = endingOf(access);
      if (ending ? isEndedBy(ending, write, state) : access === write.inst) continue;
      if (mayRead(access, write.location, aliases) || (isExposed && mayThrow(access)))
        future.observer ??= access;
      if (memory.kindOf(access) !== 'def') continue;
      if (!isMarker(access) && overwritesWhole(access, write, state)) {
        future.overwrite ??= access;
        continue;
      }
    }
    for (const user of memory.usersOf(access)) met.add(user);
  }
  return future;
}

function observation(observer: Instruction, write: Write, { aliases }: State): Reason {
  const subject = accessWordsFrom(observer, write.inst);
  if (isSynchronizing(observer)) return why`${subject} lets another thread read it`;
  if (!mayRead(observer, write.location, aliases))
    return why`${subject} may throw, and the caller could then read it`;
  if (!is(observer, 'load')) return why`${subject} may read it`;
  if (aliases.overlap(locationOf(observer), write.location) !== 'may')
    return why`${subject} reads it`;
  return why`${subject} may read it, since ${observer.pointer} may alias ${write.location.pointer}`;
}

function reasonToStay(
  write: Write,
  { observer, overwrite, isKnown }: Future,
  state: State,
): Reason {
  const { inst, object } = write;
  if (!removableWrite(inst)) return why`it is ${isVolatile(inst) ? 'volatile' : 'atomic'}`;
  if (observer) return observation(observer, write, state);
  if (!isKnown)
    return why`more than ${MAX_SCANNED} accesses follow, which is too many to search for a read`;
  const isExposed = !isHiddenOnUnwind(object) && state.throwingBlocks.size > 0;
  if (overwrite && isExposed) return why`a call may throw first, and the caller could then read it`;
  if (isHiddenOnReturn(object) || (overwrite && isOnEveryPath([overwrite], inst.block))) {
    return why`the search for a read gives up at a loop, or after a few blocks`;
  }
  return why`the caller may read it after ${overwrite ? 'a path that does not go there' : 'the function returns'}`;
}

export function explainLiveWrite(inst: Instruction, state: State): void {
  const write = is(inst, 'store') || isMemoryIntrinsic(inst) ? writeOf(inst) : undefined;
  if (!write) return;
  const future = futureOf(write, state);
  const although = future.overwrite
    ? why`, although ${accessWordsFrom(future.overwrite, inst)} overwrites it`
    : '';
  const place = inst.block.isEntry ? '' : why` in ${inst.block}`;
  state.cx.missed(
    why`Kept ${accessWords(inst)}${place}${although}: ${reasonToStay(write, future, state)}`,
  );
}
