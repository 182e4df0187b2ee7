/** The intrinsics that touch memory, end the run, or only tell the optimizer something. */
import type { CallLike } from '../../core/ir/instruction';
import { Access } from '../../core/ir/memory-effects';
import { I8, scalarWidth } from '../../core/ir/types';
import { allOnes, isPowerOfTwo } from '../../core/numeric/integer';
import { codecOf, copyBytes, fillBytes } from '../bytes';
import type { Code } from '../frame';
import type { Machine } from '../machine';
import { listReader } from '../operands';
import { requireBytes } from '../promises';
import { abort, undefinedBehaviour, unsupported } from '../stop';
import { wellDefined } from '../undef';
import { bitsOf, isConcrete, Pointer, scalarsOf, type RuntimeValue } from '../values';
import type { Builtin } from './builtin';
import { vaCopy, vaStart } from './varargs';

function pointerArgument(value: RuntimeValue, what: string): Pointer {
  return wellDefined(value, `a pointer given to ${what}`) as Pointer;
}

export function copyMemory(name: 'memcpy' | 'memmove'): Builtin {
  return (machine, [to, from, length], call) => {
    const size = Number(wellDefined(length, `the length given to ${name}`));
    if (size === 0) return to;
    const { memory } = machine;
    const source = memory.locate(pointerArgument(from, name), size, 1, Access.read, name);
    const target = memory.locate(pointerArgument(to, name), size, 1, Access.write, name);
    const distance = Math.abs(source.offset - target.offset);
    if (name === 'memcpy' && source.object === target.object && distance > 0 && distance < size) {
      undefinedBehaviour('memcpy copies between ranges that overlap');
    }
    machine.settings.onAccess?.(call, source, size, Access.read);
    machine.settings.onAccess?.(call, target, size, Access.write);
    machine.spend(size);
    copyBytes(target.object, target.offset, source.object, source.offset, size);
    return to;
  };
}

export const setMemory: Builtin = (machine, [to, byte, length], call) => {
  const size = Number(wellDefined(length, 'the length given to memset'));
  if (size === 0) return to;
  const pointer = pointerArgument(to, 'memset');
  const place = machine.memory.locate(pointer, size, 1, Access.write, 'memset');
  const { object, offset } = place;
  machine.settings.onAccess?.(call, place, size, Access.write);
  machine.spend(size);
  codecOf(machine.layout, I8).write(
    machine,
    object,
    offset,
    typeof byte === 'bigint' ? byte & 0xffn : byte,
  );
  fillBytes(object, offset, size, object.cells[offset], object.marks?.[offset]);
  return to;
};

function lifetimeMarker(state: 'live' | 'dormant'): Builtin {
  return (_, args) => {
    const pointer = args.at(-1);
    const object = pointer instanceof Pointer ? pointer.object : undefined;
    if (object?.kind !== 'stack' || object.state === 'gone') return;
    object.state = state;
    object.forgetContents();
  };
}

/** The saved stack pointer is the number of objects in the frame, as a bare address. */
const stackSave: Builtin = (machine) => new Pointer(BigInt(machine.frame.objects.length + 1));

const stackRestore: Builtin = (machine, [saved]) => {
  const kept = Number(pointerArgument(saved, 'llvm.stackrestore').address) - 1;
  for (const object of machine.frame.objects.splice(kept)) machine.memory.release(object);
};

/** An intrinsic whose answer depends on how much the optimizer knows. */
function uninformed(answer: (args: readonly RuntimeValue[], call: CallLike) => bigint): Builtin {
  return (machine, args, call) => {
    machine.approximate(`the answer of ${call.intrinsic}`);
    return answer(args, call);
  };
}

const maskPointer: Builtin = (machine, [pointer, mask]) => {
  if (!(pointer instanceof Pointer) || typeof mask !== 'bigint') {
    return unsupported('llvm.ptrmask of a vector, poison or undef');
  }
  return new Pointer(machine.memory.expose(pointer) & mask, pointer.object, pointer.loan);
};

const nothing: Builtin = () => undefined;
const firstArgument: Builtin = (_, [first]) => first;

export const INTRINSICS_WITH_EFFECTS: ReadonlyMap<string, Builtin> = new Map([
  ['llvm.memcpy', copyMemory('memcpy')],
  ['llvm.memcpy.inline', copyMemory('memcpy')],
  ['llvm.memmove', copyMemory('memmove')],
  ['llvm.memset', setMemory],
  ['llvm.memset.inline', setMemory],
  ['llvm.lifetime.start', lifetimeMarker('live')],
  ['llvm.lifetime.end', lifetimeMarker('dormant')],
  ['llvm.stacksave', stackSave],
  ['llvm.stackrestore', stackRestore],
  ['llvm.va_start', vaStart],
  ['llvm.va_copy', vaCopy],
  ['llvm.va_end', nothing],
  ['llvm.trap', () => abort('llvm.trap was called')],
  ['llvm.ubsantrap', () => abort('llvm.ubsantrap was called')],
  ['llvm.ptrmask', maskPointer],
  ['llvm.is.constant', uninformed(() => 0n)],
  [
    'llvm.objectsize',
    uninformed(([, least], call) => (least ? 0n : allOnes(scalarWidth(call.type)))),
  ],
  ['llvm.expect', firstArgument],
  ['llvm.expect.with.probability', firstArgument],
  ['llvm.threadlocal.address', firstArgument],
  ['llvm.launder.invariant.group', firstArgument],
  ['llvm.strip.invariant.group', firstArgument],
  ['llvm.arithmetic.fence', firstArgument],
  ['llvm.donothing', nothing],
  ['llvm.sideeffect', nothing],
  ['llvm.prefetch', nothing],
  ['llvm.fake.use', nothing],
  ['llvm.var.annotation', nothing],
  ['llvm.experimental.noalias.scope.decl', nothing],
]);

export function assumption(call: CallLike, code: Code): Builtin {
  let next = call.argumentCount;
  const bundles = call.details.bundles.map(({ tag, size }) => {
    return { tag, read: listReader(call.operands.slice(next, (next += size)), code) };
  });
  return (machine, [condition]) => {
    if (wellDefined(condition, 'the condition of llvm.assume') === 0n) {
      undefinedBehaviour('the condition of llvm.assume is false');
    }
    for (const { tag, read } of bundles) {
      if (!holds(machine, tag, read(machine, machine.frame))) {
        undefinedBehaviour(`the assumption "${tag}" does not hold`);
      }
    }
  };
}

function holds(machine: Machine, tag: string, operands: readonly RuntimeValue[]): boolean {
  if (tag === 'ignore' || tag === 'cold') return true;
  if (!['noundef', 'nonnull', 'align', 'dereferenceable'].includes(tag)) {
    machine.approximate(`the assumption "${tag}"`);
    return true;
  }
  const scalars = scalarsOf(operands);
  if (!scalars.every(isConcrete)) return false;
  const [address, amount, offset = 0n] = scalars.map(bitsOf);
  if (tag === 'dereferenceable') {
    requireBytes(machine, scalars[0] as Pointer, amount, 'llvm.assume');
  }
  if (tag === 'align') return isPowerOfTwo(amount) ? (address - offset) % amount === 0n : !address;
  return tag !== 'nonnull' || address !== 0n;
}
