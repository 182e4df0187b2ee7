/** Tells when a conditional store may run unconditionally, writing back what is there already. */
import { PROVENANCE } from '../../../core/analysis/alias/escape';
import { isDereferenceable } from '../../../core/analysis/pointers';
import { MAX_DEPTH } from '../../../core/analysis/values/query';
import {
  argumentAttribute,
  isSimpleAccess,
  mayWriteMemory,
  resultAttribute,
} from '../../../core/ir/effects';
import { Flag } from '../../../core/ir/flags';
import {
  is,
  isCallLike,
  type Instruction,
  type Load,
  type Store,
} from '../../../core/ir/instruction';
import type { Type } from '../../../core/ir/types';
import { isInstruction, type Value } from '../../../core/ir/values';
import { why } from '../../reason';
import { isProbe } from '../costs';
import type { Context } from '../options';

/** How many instructions above the branch are searched for an access to the same place. */
const FARTHEST_ACCESS = 8;
const MOST_USES_FOLLOWED = 100;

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
        why`Left ${store} in ${store.block}: it promises more alignment than ${inst} in ${inst.block}`,
      );
      return undefined;
    }
    if (mayWriteMemory(inst)) return undefined;
    if (is(inst, 'load') && isSamePlace(inst, inst.type) && isAligned(inst)) {
      if (isPrivateAndWritable(store)) return inst;
      cx.missed(
        why`Left ${store} in ${store.block}: its memory may be read-only, or shared with another thread`,
      );
    }
  }
  return undefined;
}

function isPrivateAndWritable({ pointer, value, fn }: Store): boolean {
  const object = objectOf(pointer);
  if (object.kind === 'argument') {
    const { attributes } = object;
    const isOwn = attributes.has('writable') && attributes.has('noalias');
    const isInside = isOwn && isDereferenceable(fn.module.layout, pointer, value.type, 1);
    return (attributes.has('byval') || isInside) && !escapes(object);
  }
  const isFresh =
    is(object, 'alloca') || (isCallLike(object) && !!resultAttribute(object, 'noalias'));
  return isFresh && !escapes(object);
}

function objectOf(pointer: Value): Value {
  let object = pointer;
  for (let steps = 0; steps < MAX_DEPTH && is(object, 'getelementptr'); steps++) {
    object = object.pointer;
  }
  return object;
}

/** Whether another thread could come by a pointer that may write to the object. */
function escapes(object: Value): boolean {
  const pointers = new Set([object]);
  let followed = 0;
  for (const pointer of pointers) {
    for (let use = pointer.firstUse; use; use = use.next) {
      const { user, index } = use;
      if (!isInstruction(user) || ++followed > MOST_USES_FOLLOWED) return true;
      if (['getelementptr', 'bitcast', 'phi', 'select'].includes(user.opcode)) pointers.add(user);
      else if (!keepsToItself(user, index)) return true;
    }
  }
  return false;
}

function keepsToItself(user: Instruction, index: number): boolean {
  if (isCallLike(user)) {
    const captures = argumentAttribute(user, index, 'captures')?.numbers;
    return captures?.every((parts) => (parts & PROVENANCE) === 0n) ?? false;
  }
  if (user.has(Flag.volatile)) return false;
  return (
    is(user, 'load') || is(user, 'icmp') || is(user, 'ret') || (is(user, 'store') && index === 1)
  );
}
