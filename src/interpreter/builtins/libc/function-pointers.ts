import type { IRFunction } from '../../../core/ir/function';
import { undefinedBehaviour } from '../../stop';
import type { LibraryCall } from './call';

/** The function that an argument points to, which the library will call with so many pointers. */
export function functionAt(c: LibraryCall, index: number, pointerCount: number): IRFunction {
  const pointer = c.pointer(index);
  const object = c.machine.memory.objectOf(pointer);
  const fn = object?.address === pointer.address ? object.origin : undefined;
  if (typeof fn !== 'object' || fn.kind !== 'function') {
    return undefinedBehaviour(`argument ${index + 1} of @${c.name} is not a function`);
  }
  if (fn.args.length > pointerCount || fn.args.some(({ type }) => type.kind !== 'pointer')) {
    undefinedBehaviour(
      `@${c.name} calls ${c.machine.labels.of(fn)} with a type that is not its own`,
    );
  }
  return fn;
}
