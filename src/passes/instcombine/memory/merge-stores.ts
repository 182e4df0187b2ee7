/**
 * Two paths that each end by storing to one address can store after they have joined.
 *
 *   a: store i32 1, ptr %p          join: %storemerge = phi i32 [ 1, %a ], [ 2, %b ]
 *   b: store i32 2, ptr %p    =>          store i32 %storemerge, ptr %p
 */
import type { BasicBlock } from '../../../core/ir/block';
import { Builder } from '../../../core/ir/builder';
import { createStore } from '../../../core/ir/create';
import { erase, insert, setDebugLocation } from '../../../core/ir/edit';
import { isUnorderedAccess, mayThrow, mayTouchMemory } from '../../../core/ir/effects';
import { is, type Instruction, type Store } from '../../../core/ir/instruction';
import { hasMoreUsesThan } from '../../../core/ir/use';
import { ALIAS_METADATA } from '../../../core/transform/access-metadata';
import { mergedLocation } from '../../../core/transform/debug-info';
import { copyMetadata, mergeMetadata } from '../../../core/transform/merge-metadata';
import { addPhi } from '../../../core/transform/phis';
import { why } from '../../reason';
import { combine } from '../combine';
import { castSameBits, isSameBits } from '../../../core/transform/available-load';

function lastAccessAbove(start: Instruction): Instruction | undefined {
  let inst = start.previous;
  while (inst && !mayTouchMemory(inst) && !mayThrow(inst)) inst = inst.previous;
  return inst;
}

/** The last access on the other way into the join, which may branch around the store's block. */
function counterpartOf(store: Store, other: BasicBlock): Instruction | undefined {
  const exit = other.terminator;
  if (!is(exit, 'br')) return undefined;
  if (!exit.condition) return exit.previous;
  if (!exit.successors.includes(store.block) || lastAccessAbove(store)) return undefined;
  return lastAccessAbove(exit);
}

export const MERGE_STORES = combine(['br'], (jump, cx) => {
  const store = jump.previous;
  if (jump.condition || !is(store, 'store') || !isUnorderedAccess(store)) return false;
  const [join] = jump.successors;
  if (hasMoreUsesThan(join, 2)) return false;
  const other = join.predecessors.find((block) => block !== store.block);
  if (!other || other === join || store.block === join) return false;
  const twin = counterpartOf(store, other);
  if (!is(twin, 'store') || twin.pointer !== store.pointer || twin.flags !== store.flags)
    return false;
  const { value, details } = store;
  const isAlike = (['align', 'ordering', 'syncScope'] as const).every(
    (detail) => twin.details[detail] === details[detail],
  );
  const top = join.firstInsertionPoint;
  if (!top || !isAlike || !isSameBits(cx.layout, twin.value.type, value.type)) return false;

  return cx.change(jump, why`Merged ${store} and ${twin} into one store in ${join}`, () => {
    const location = mergedLocation(cx.fn.module, store.debugLocation, twin.debugLocation);
    let merged = value;
    if (twin.value !== value) {
      const cast = castSameBits(new Builder(twin), twin.value, value.type);
      const entries = [
        { value, block: store.block },
        { value: cast, block: other },
      ];
      merged = addPhi(join, value.type, entries, 'storemerge');
      setDebugLocation(merged, location);
    }
    const made = insert(createStore(merged, store.pointer, details), { above: top });
    copyMetadata(made, store, ...ALIAS_METADATA, 'noalias.addrspace', 'DIAssignID');
    mergeMetadata(made, twin, true);
    setDebugLocation(made, location);
    erase(store);
    erase(twin);
  });
});
