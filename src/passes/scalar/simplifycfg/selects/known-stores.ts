/** Tells when a conditional store may run unconditionally, writing back what is there already. */
import { underlyingObject } from '../../../../core/analysis/alias';
import { mayBeCaptured } from '../../../../core/analysis/captures';
import { isDereferenceable } from '../../../../core/analysis/pointers';
import { isSimpleAccess, mayWriteMemory } from '../../../../core/ir/effects';
import { is, type Instruction, type Load, type Store } from '../../../../core/ir/instruction';
import type { Type } from '../../../../core/ir/types';
import type { Value } from '../../../../core/ir/values';
import { why } from '../../../reason';
import type { Context } from '../options';
import { isProbe } from '../probes';

/** How many instructions above the branch are searched for an access to the same place. */
const FARTHEST_ACCESS = 8;

/** The value at the store's address when the branch runs, if writing it again is harmless. */
export function valueAlreadyThere(
  store: Store,
  branch: Instruction,
  cx: Context,
): Value | undefined {
  if (!isSimpleAccess(store)) return undefined;
  const isSamePlace = (access: Load | Store, type: Type): boolean =>
    access.pointer === store.pointer && type === store.value.type && isSimpleAccess(access);
  // The store's alignment was promised only on its own path.
  const isAligned = (access: Load | Store): boolean => access.details.align >= store.details.align;

  let inst = branch.previous;
  for (let steps = 0; inst && steps < FARTHEST_ACCESS; inst = inst.previous) {
    if (isProbe(inst)) continue;
    steps++;
    if (is(inst, 'store')) {
      if (!isSamePlace(inst, inst.value.type)) return undefined;
      if (isAligned(inst)) return inst.value;
      cx.missed(
        why`Left ${store} in ${store.block}: it promises more alignment than ${inst} in
          ${inst.block}`,
      );
      return undefined;
    }
    if (mayWriteMemory(inst)) return undefined;
    if (is(inst, 'load') && isSamePlace(inst, inst.type) && isAligned(inst)) {
      if (isPrivateAndWritable(store)) return inst;
      cx.missed(
        why`Left ${store} in ${store.block}: its memory may be read-only,
          or shared with another thread`,
      );
    }
  }
  return undefined;
}

/** Whether the place can be written, and no other thread can come by a pointer to it. */
function isPrivateAndWritable({ pointer, value, fn }: Store): boolean {
  const object = underlyingObject(pointer);
  if (mayBeCaptured(object)) return false;
  if (object.kind !== 'argument' || object.attributes.has('byval')) return true;
  // `writable` covers only the bytes that are also `dereferenceable`.
  const isInside = isDereferenceable(fn.module.layout, pointer, value.type, 1);
  return isInside && object.attributes.has('writable');
}
