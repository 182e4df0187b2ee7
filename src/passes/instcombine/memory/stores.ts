/** Stores that nothing can read, that change nothing, or that cannot run. */
import { wholeObject } from '../../../core/analysis/alias/location';
import { isNullPointerValid } from '../../../core/analysis/pointers';
import { isUndefOrPoison, poison } from '../../../core/ir/constants';
import { erase, setOperand } from '../../../core/ir/edit';
import { isUnorderedAccess, mayThrow, mayTouchMemory } from '../../../core/ir/effects';
import { is, type Instruction, type Store } from '../../../core/ir/instruction';
import type { Value } from '../../../core/ir/values';
import { why } from '../../reason';
import { combine } from '../combine';
import type { Combiner } from '../combiner';
import { clearAround } from '../control/unreachable';
import { isSameAddress, MAX_INSTRUCTIONS_SCANNED } from '../../../core/transform/available-load';
import { ignoreNullChoice, pointsFromNull } from './non-null';

function isOnlyUseOfSlot(pointer: Value): boolean {
  const slot = is(pointer, 'getelementptr') ? pointer.pointer : pointer;
  return is(slot, 'alloca') && slot.hasOneUse && pointer.hasOneUse;
}

/** The nearest instruction above that touches memory or may throw, if it is near. */
function nearbyAccess(store: Store): Instruction | undefined {
  let inst = store.previous;
  for (let count = 0; inst && count < MAX_INSTRUCTIONS_SCANNED; count++, inst = inst.previous) {
    if (mayTouchMemory(inst) || mayThrow(inst)) return inst;
  }
  return undefined;
}

function eraseNeedless(store: Store, cx: Combiner): boolean {
  const { pointer, value } = store;
  if (isOnlyUseOfSlot(pointer)) return cx.erase(store, why`Nothing reads what ${store} writes`);
  if (cx.aliases.isConstant(wholeObject(pointer))) {
    return cx.erase(store, why`${store} writes constant memory, so it cannot change it`);
  }
  const earlier = nearbyAccess(store);
  if (!(is(earlier, 'load') || is(earlier, 'store')) || !isSameAddress(earlier.pointer, pointer)) {
    return false;
  }
  if (earlier === value)
    return cx.erase(store, why`${store} puts back what ${value} has just read`);
  if (!is(earlier, 'store') || !isUnorderedAccess(earlier) || earlier.value.type !== value.type) {
    return false;
  }
  return cx.change(store, why`Deleted ${earlier}, which ${store} overwrites`, () => erase(earlier));
}

export const STORES = combine(['store'], (store, cx) => {
  if (!isUnorderedAccess(store)) return false;
  if (eraseNeedless(store, cx)) return true;
  const { pointer, value } = store;
  if (pointsFromNull(pointer, cx.fn)) {
    const reason = why`${store} writes where no object is, so its value does not matter`;
    return (
      value.kind !== 'poison' &&
      cx.change(store, reason, () => setOperand(store, 0, poison(value.type)))
    );
  }
  if (isUndefOrPoison(pointer)) return clearAround(store, cx);
  if (value.kind === 'poison') {
    return cx.erase(store, why`What memory holds already is as good as the ${value} of ${store}`);
  }
  if (value.kind === 'undef') {
    cx.pass.missed(
      why`Kept ${store}, which LLVM deletes: the memory may hold poison, and that is worse than undef`,
    );
  }
  return !isNullPointerValid(pointer.type, cx.fn) && ignoreNullChoice(store, 1, true, cx);
});
