/** The heap. An allocation fails only if no address space could hold it. */
import { ALLOCATION_KINDS } from '../../core/ir/attribute-table';
import type { IRFunction } from '../../core/ir/function';
import type { CallLike } from '../../core/ir/instruction';
import { Access } from '../../core/ir/memory-effects';
import { copyBytes } from '../bytes';
import type { Machine } from '../machine';
import type { MemoryObject } from '../memory';
import { undefinedBehaviour, unsupported } from '../stop';
import { wellDefined } from '../undef';
import { NULL, type Pointer, type RuntimeValue } from '../values';
import type { Builtin } from './builtin';

const MALLOC_ALIGNMENT = 16;

export function allocate(
  machine: Machine,
  call: CallLike,
  size: bigint,
  contents: 'zeroed' | 'uninitialized',
  align = MALLOC_ALIGNMENT,
): Pointer {
  if (size > machine.highestAddress / 2n) {
    machine.approximate('the failure of an allocation');
    return NULL;
  }
  const object = machine.memory.allocate('heap', call, size, Math.max(align, MALLOC_ALIGNMENT));
  if (contents === 'uninitialized') object.forgetContents();
  return object.start;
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

/** What a function does that says, with `allockind` or `allocsize`, that it manages memory. */
export function allocatorOf(callee: IRFunction): Builtin | undefined {
  const mask = Number(callee.attributes.fn.number('allockind') ?? 0n);
  const kinds = ALLOCATION_KINDS.filter((_, bit) => mask & (1 << bit));
  const factors = callee.attributes.fn.get('allocsize')?.numbers;
  if (kinds.length === 0 && !factors) return undefined;
  const marked = (args: readonly RuntimeValue[], name: string): RuntimeValue | undefined =>
    args[callee.args.findIndex(({ attributes }) => attributes.has(name))];
  const what = `an argument of @${callee.name}`;
  return (machine, args, call) => {
    if (!factors && !kinds.includes('free')) unsupported('an allocator without allocsize');
    const old = wellDefined(marked(args, 'allocptr') ?? NULL, what) as Pointer;
    if (!factors) return free(machine, old);
    const size = factors.reduce((product, index) => {
      return product * (wellDefined(args[Number(index)] ?? 1n, what) as bigint);
    }, 1n);
    if (kinds.includes('realloc')) return reallocate(machine, call, old, size);
    const align = Number(wellDefined(marked(args, 'allocalign') ?? 1n, what));
    if (kinds.length === 0) machine.approximate(`what else @${callee.name} does`);
    return allocate(
      machine,
      call,
      size,
      kinds.includes('uninitialized') ? 'uninitialized' : 'zeroed',
      align,
    );
  };
}
