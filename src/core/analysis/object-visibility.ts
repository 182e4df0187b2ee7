/** Whether the caller can read an object once the function is over. If not, a last write is lost. */
import { is, isCallLike, type CallLike } from '../ir/instruction';
import type { Value } from '../ir/values';
import { Captured, findCaptures, mayBeCaptured } from './captures';

function isArgumentWith(object: Value, ...names: string[]): boolean {
  return object.kind === 'argument' && names.some((name) => object.attributes.has(name));
}

/** Whether it is gone when an exception leaves the function, whoever knows its address. */
export function diesOnUnwind(object: Value): boolean {
  return is(object, 'alloca') || isArgumentWith(object, 'byval', 'dead_on_unwind');
}

function isPrivateAllocation(object: Value): object is CallLike {
  return isCallLike(object) && !mayBeCaptured(object);
}

export function isHiddenOnUnwind(object: Value): boolean {
  return diesOnUnwind(object) || isPrivateAllocation(object);
}

export function isHiddenOnReturn(object: Value): boolean {
  if (is(object, 'alloca')) return true;
  if (isArgumentWith(object, 'byval', 'inalloca', 'preallocated', 'dead_on_return')) return true;
  if (!isPrivateAllocation(object)) return false;
  return (
    findCaptures(object)?.every(({ components }) => !(components & Captured.provenance)) ?? false
  );
}
