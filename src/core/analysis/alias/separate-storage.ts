/** `llvm.assume` with `"separate_storage"(ptr %a, ptr %b)` says that two objects are different. */
import type { IRFunction } from '../../ir/function';
import { is, type CallLike } from '../../ir/instruction';
import type { Value } from '../../ir/values';
import { isInForce, nearbyUsers, hasAssumptions } from '../values/assumptions';
import { underlyingObject } from './objects';

const MAX_USES = 16;

function separates(assumption: CallLike, x: Value, y: Value): boolean {
  const operands = assumption.operands.slice(assumption.argumentCount);
  return assumption.details.bundles.some(({ tag, size }) => {
    const pointers = operands.splice(0, size);
    const objects = tag === 'separate_storage' ? pointers.map(underlyingObject) : [];
    return objects.includes(x) && objects.includes(y);
  });
}

/** For pointers into different underlying objects. The assumption must hold where one is made. */
export function areSeparateStorage(fn: IRFunction, p: Value, q: Value): boolean {
  if (!hasAssumptions(fn)) return false;
  const [x, y] = [underlyingObject(p), underlyingObject(q)];
  return nearbyUsers(x, fn, MAX_USES).some((user) => {
    if (!is(user, 'call') || user.intrinsic !== 'llvm.assume' || !separates(user, x, y)) {
      return false;
    }
    return [p, q].some((pointer) => {
      const place = pointer.kind === 'argument' ? fn.entry.firstNonPhi : pointer;
      return place.kind === 'instruction' && (place === user || isInForce(user, place));
    });
  });
}
