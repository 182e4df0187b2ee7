/**
 * A store of what was just loaded is a copy. If it is of a whole struct or array it becomes a
 * `memcpy`, and a store of one whose bytes are all alike becomes a `memset`: later passes and code
 * generators handle those better than large values.
 */
import {
  locationOf,
  onlyLocationOf,
  type MemoryLocation,
} from '../../../core/analysis/alias/location';
import { underlyingObject } from '../../../core/analysis/alias/objects';
import { diesOnUnwind } from '../../../core/analysis/object-visibility';
import { repeatedByte } from '../../../core/analysis/repeated-byte';
import { isSafeToSpeculate } from '../../../core/analysis/speculation';
import { Builder } from '../../../core/ir/builder';
import { constantInt } from '../../../core/ir/constants';
import { erase, move } from '../../../core/ir/edit';
import { alwaysContinues, isSimpleAccess, mayTouchMemory } from '../../../core/ir/effects';
import {
  is,
  isCallLike,
  type Instruction,
  type Load,
  type Store,
} from '../../../core/ir/instruction';
import { Access } from '../../../core/ir/memory-effects';
import { isScalable, storeSize, isNonIntegral } from '../../../core/ir/type-layout';
import { I64, isAggregate } from '../../../core/ir/types';
import { byteCount } from '../../../core/transform/address-offset';
import { isLifetimeMarker } from '../../../core/transform/dead-code';
import { callMemoryCopy, callMemset } from '../../../core/transform/memory-calls';
import { copyMetadata } from '../../../core/transform/merge-metadata';
import { why } from '../../reason';
import { accessWords } from '../../shared/access-words';
import { writeInPlace } from './call-slot';
import { copyThrough, eraseCopy } from './copy';
import { joinIntoMemset } from './join-stores';
import { mergeSlots } from './stack-move';
import { findBetween, type State } from './state';

/** After a change, gives the instruction to go on with. */
export function improveStore(store: Store, state: State): Instruction | undefined {
  const { value, pointer, details } = store;
  if (
    !isSimpleAccess(store) ||
    store.metadata('nontemporal') ||
    isNonIntegral(state.layout, value.type)
  )
    return undefined;
  if (is(value, 'load')) return improveLoadAndStore(value, store, state);
  const byte = state.mayCall('memset') ? repeatedByte(value, state.layout) : undefined;
  const joined = byte && joinIntoMemset(store, state);
  if (!byte || joined || !isAggregate(value.type) || isScalable(value.type)) return joined;
  return state.cx.rewrite(
    why`Every byte that ${accessWords(store)} writes is ${byte}, so it becomes a memset`,
    () => {
      const length = constantInt(I64, storeSize(state.layout, value.type));
      const fill = callMemset(new Builder(store), pointer, byte, length, details.align);
      copyMetadata(fill, store, 'DIAssignID');
      erase(store);
      return fill;
    },
  );
}

function improveLoadAndStore(load: Load, store: Store, state: State): Instruction | undefined {
  if (!isSimpleAccess(load) || !load.hasOneUse || load.block !== store.block) return undefined;
  const call =
    isAggregate(load.type) && state.mayCall('memcpy', 'memmove')
      ? copyByCall(load, store, state)
      : undefined;
  if (call) return call;
  let after = store.next;
  while (after && isLifetimeMarker(after)) after = after.next;
  const copy = copyThrough(load, store);
  if (!is(copy.source, 'alloca')) return undefined;
  const writer = state.lastWrite(load, copy.read);
  const isInPlace =
    writer.kind === 'instruction' && isCallLike(writer) && writeInPlace(writer, copy, state);
  return isInPlace || mergeSlots(copy, state) ? after : undefined;
}

function copyByCall(load: Load, store: Store, state: State): Instruction | undefined {
  const { aliases, layout } = state;
  const read = locationOf(load);
  // The copy must be made before anything changes its source.
  const place = findBetween(load, store, (inst) => aliases.mayWrite(inst, read)) ?? store;
  const lifted = place === store ? [] : liftedAbove(place, store, read, state);
  if (!lifted) {
    state.miss(
      store,
      why`${load} and ${accessWords(store)} do not become a memcpy: ${accessWords(place)} may change the source in between`,
    );
    return undefined;
  }
  const name = aliases.mayWrite(store, read) ? 'memmove' : 'memcpy';
  return state.cx.rewrite(
    why`${load} is loaded only to be stored to ${store.pointer}, so the two become a ${name}`,
    () => {
      for (const inst of lifted) move(inst, place);
      const builder = new Builder(place);
      const length = byteCount(builder, storeSize(layout, load.type), isScalable(load.type), I64);
      const call = callMemoryCopy(
        builder,
        `llvm.${name}`,
        [store.pointer, load.pointer, length],
        [store.details.align, load.details.align],
      );
      copyMetadata(call, store, 'DIAssignID');
      eraseCopy(copyThrough(load, store));
      return call;
    },
  );
}

/** What must move above `place` if the store does: its address, and accesses that it must follow. */
function liftedAbove(
  place: Instruction,
  store: Store,
  read: MemoryLocation,
  state: State,
): Instruction[] | undefined {
  const { aliases } = state;
  const conflicts = (inst: Instruction, other: Instruction): boolean => {
    if (!mayTouchMemory(inst) || !mayTouchMemory(other)) return false;
    if (isCallLike(other)) return aliases.accessAgainstCall(inst, other) !== Access.none;
    const location = onlyLocationOf(other);
    return !location || aliases.access(inst, location) !== Access.none;
  };
  const lifted: Instruction[] = [store];
  const needed = new Set([store.pointer]);
  for (let next = store.previous; next && next !== place; next = next.previous) {
    const inst = next;
    if (!alwaysContinues(inst)) return undefined;
    if (!needed.has(inst) && !lifted.some((other) => conflicts(inst, other))) continue;
    // The load now happens after all that is lifted.
    if (aliases.mayWrite(inst, read)) return undefined;
    lifted.push(inst);
    for (const operand of inst.operands) needed.add(operand);
  }
  if (needed.has(place) || lifted.some((inst) => conflicts(place, inst))) return undefined;
  // If `place` throws or never returns, the store must not have been seen, nor the rest have trapped.
  const isHarmless =
    lifted.slice(1).every((inst) => isSafeToSpeculate(inst)) &&
    diesOnUnwind(underlyingObject(store.pointer));
  if (alwaysContinues(place) || isHarmless) return lifted.slice(1).reverse();
  state.notes.set(
    store,
    why`Unlike opt, irlab does not move ${accessWords(store)} above ${accessWords(place)}, which may throw or never return`,
  );
  return undefined;
}
