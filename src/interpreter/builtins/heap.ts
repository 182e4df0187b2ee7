/** The heap. An allocation fails if no address space could hold it, or if the scenario says so. */
import { ALLOCATION_KINDS } from '../../core/ir/attribute-table';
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
import { NULL, type Pointer, type RuntimeValue } from '../values';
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

/** What a function does that says, with `allockind`, that it manages memory. */
export function allocatorOf(callee: IRFunction): Builtin | undefined {
  const mask = Number(callee.attributes.fn.number('allockind') ?? 0n);
  const kinds = ALLOCATION_KINDS.filter((_, bit) => mask & (1 << bit));
  const factors = callee.attributes.fn.get('allocsize')?.numbers;
  if (kinds.length === 0) return undefined;
  const marked = (args: readonly RuntimeValue[], name: string): RuntimeValue | undefined =>
    args[callee.args.findIndex(({ attributes }) => attributes.has(name))];
  const what = `an argument of @${callee.name}`;
  return (machine, args, call) => {
    const old = wellDefined(marked(args, 'allocptr') ?? NULL, what) as Pointer;
    if (kinds.includes('free')) return free(machine, old);
    const size =
      factors?.reduce((product, index) => {
        return product * (wellDefined(args[Number(index)] ?? 1n, what) as bigint);
      }, 1n) ?? UNSTATED_SIZE;
    if (kinds.includes('realloc')) return reallocate(machine, call, old, size);
    const align = Number(wellDefined(marked(args, 'allocalign') ?? 1n, what));
    if (!isPowerOfTwo(BigInt(align))) return NULL;
    return allocate(
      machine,
      call,
      size,
      kinds.includes('uninitialized') ? 'uninitialized' : 'zeroed',
      align,
    );
  };
}
