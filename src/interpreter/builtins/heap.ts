/** The heap. An allocation fails if no address space could hold it, or if the scenario says so. */
import { libraryNameOf } from '../../core/facts/library';
import { declaredAllocator, libraryAllocator } from '../../core/facts/library/allocators';
import { AttributeList } from '../../core/ir/attributes';
import type { IRFunction } from '../../core/ir/function';
import type { CallLike } from '../../core/ir/instruction';
import { Access } from '../../core/ir/memory-effects';
import { isPowerOfTwo } from '../../core/numeric/integer';
import { copyBytes } from '../bytes';
import type { Machine } from '../machine';
import type { MemoryObject } from '../memory';
import { requireFreeing } from '../permissions';
import { undefinedBehaviour } from '../stop';
import { wellDefined } from '../undef';
import { NULL, type Pointer } from '../values';
import type { Builtin } from './builtin';

const MALLOC_ALIGNMENT = 16;
/** The size of a block from a function that does not say how large its blocks are. */
export const UNSTATED_SIZE = 64n;

export function allocate(
  machine: Machine,
  call: CallLike,
  size: bigint,
  contents: 'zeroed' | 'uninitialized',
  align = MALLOC_ALIGNMENT,
): Pointer {
  if (size > machine.highestAddress / 2n) {
    // An allocation that is never used may be dropped, and then it has not failed.
    const isPlain = size > machine.highestAddress && call.args.every(({ kind }) => kind === 'int');
    if (!isPlain) machine.contest('an allocation is too large for any memory');
    return NULL;
  }
  const mayFail = machine.scenario.world?.mayRunOutOfMemory && isAllowedToFail(call);
  if (mayFail && machine.choose(2) === 1) return NULL;
  const object = machine.memory.allocate('heap', call, size, Math.max(align, MALLOC_ALIGNMENT));
  if (contents === 'uninitialized') object.forgetContents();
  return object.start;
}

/** C++'s `new` throws instead, and for others only the attributes can tell. */
function isAllowedToFail({ calledFunction }: CallLike): boolean {
  return ['malloc', 'calloc', 'realloc', 'aligned_alloc'].includes(calledFunction?.name ?? '');
}

/** The object that a pointer must be the start of, to be freed. */
function blockAt(machine: Machine, pointer: Pointer, what: string): MemoryObject {
  if (pointer.object?.state === 'gone' && pointer.object.kind === 'heap') {
    undefinedBehaviour(
      `${what} is given ${machine.nameOf(pointer.object)}, which is already freed`,
    );
  }
  const { object, offset } = machine.memory.locate(pointer, 0, 1, Access.write, what);
  if (offset !== 0 || (object.kind !== 'heap' && object.kind !== 'input')) {
    const name = `${offset === 0 ? '' : `offset ${offset} of `}${machine.nameOf(object)}`;
    undefinedBehaviour(`${what} is given ${name}, which is not what an allocation returned`);
  }
  requireFreeing(machine, pointer, object);
  return object;
}

export function free(machine: Machine, pointer: Pointer): void {
  if (pointer.address !== 0n) machine.memory.release(blockAt(machine, pointer, 'free'));
}

export function reallocate(machine: Machine, call: CallLike, old: Pointer, size: bigint): Pointer {
  const before = old.address === 0n ? undefined : blockAt(machine, old, 'realloc');
  const pointer = allocate(machine, call, size, 'uninitialized');
  if (before && pointer.object) {
    copyBytes(pointer.object, 0, before, 0, Math.min(before.size, pointer.object.size));
    machine.memory.release(before);
  }
  return pointer;
}

/** What `new` and `delete` do, and a function that says with `allockind` that it manages memory. */
export function allocatorOf(callee: IRFunction | undefined, call: CallLike): Builtin | undefined {
  const known = libraryAllocator(callee && libraryNameOf(callee));
  // `strdup` allocates too, but that is not all that it does.
  const isOperator = known?.action === 'free' || known?.contents !== undefined;
  const allocator = isOperator
    ? known
    : declaredAllocator(callee?.attributes ?? AttributeList.EMPTY, call.details.attributes);
  if (!allocator?.action) return undefined;
  const { action, size: factors, alignment = -1, pointer = -1, contents = 'zeroed' } = allocator;
  const what = `an argument of ${callee ? `@${callee.name}` : 'the allocator'}`;
  return (machine, args) => {
    const old = wellDefined(args[pointer] ?? NULL, what) as Pointer;
    if (action === 'free') return free(machine, old);
    const numbers = factors.map((index) => wellDefined(args[index] ?? 1n, what) as bigint);
    const size = numbers.length > 0 ? numbers.reduce((a, b) => a * b) : UNSTATED_SIZE;
    if (action === 'realloc') return reallocate(machine, call, old, size);
    const align = Number(wellDefined(args[alignment] ?? 1n, what));
    return isPowerOfTwo(BigInt(align)) ? allocate(machine, call, size, contents, align) : NULL;
  };
}
