/** The intrinsics that touch memory, end the run, or only tell the optimizer something. */
import { TRUE } from '../../core/ir/constants';
import type { CallLike } from '../../core/ir/instruction';
import { Access } from '../../core/ir/memory-effects';
import { allocationSize } from '../../core/ir/type-layout';
import { I32, I8, scalarWidth } from '../../core/ir/types';
import { allOnes, isPowerOfTwo, toSigned } from '../../core/numeric/integer';
import { hashOfText } from '../../core/support/hash';
import { codecOf, copyBytes, fillBytes } from '../bytes';
import type { Code } from '../frame';
import type { Machine } from '../machine';
import { listReader } from '../operands';
import { requireBytes } from '../promises';
import { abort, undefinedBehaviour } from '../stop';
import { scopesIn, setInvariant } from '../tags';
import { wellDefined } from '../undef';
import { bitsOf, isConcrete, NULL, Pointer, Poison, scalarsOf, type RuntimeValue } from '../values';
import type { Builtin } from './builtin';
import { MASKED_ACCESSES } from './masked';
import { vaCopy, vaStart } from './varargs';

function pointerArgument(value: RuntimeValue, what: string): Pointer {
  return wellDefined(value, `a pointer given to ${what}`) as Pointer;
}

function noteVolatile(machine: Machine, call: CallLike): void {
  if (call.intrinsic && call.operand(3) === TRUE)
    machine.outside.recordLoose(call, 'volatile copy');
}

export function copyMemory(name: 'memcpy' | 'memmove'): Builtin {
  return (machine, [to, from, length], call) => {
    const size = Number(wellDefined(length, `the length given to ${name}`));
    if (size === 0) return to;
    const { memory } = machine;
    noteVolatile(machine, call);
    const source = memory.locate(pointerArgument(from, name), size, 1, Access.read, name);
    const target = memory.locate(pointerArgument(to, name), size, 1, Access.write, name);
    const distance = Math.abs(source.offset - target.offset);
    if (
      name === 'memcpy' &&
      source.object.id === target.object.id &&
      distance > 0 &&
      distance < size
    ) {
      undefinedBehaviour('memcpy copies between ranges that overlap');
    }
    machine.spend(size);
    copyBytes(target.object, target.offset, source.object, source.offset, size);
    return to;
  };
}

export const setMemory: Builtin = (machine, [to, byte, length], call) => {
  const size = Number(wellDefined(length, 'the length given to memset'));
  if (size === 0) return to;
  noteVolatile(machine, call);
  const pointer = pointerArgument(to, 'memset');
  const place = machine.memory.locate(pointer, size, 1, Access.write, 'memset');
  const { object, offset } = place;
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
    // The answer may be worked out from the operand, and is then poison if that is.
    const [subject] = args;
    if (call.intrinsic === 'llvm.objectsize' && subject instanceof Poison && machine.leeway())
      return subject;
    machine.approximate(`the answer of ${call.intrinsic}`);
    return answer(args, call);
  };
}

const setPattern: Builtin = (machine, [to, pattern, times], call) => {
  const { type } = call.operand(1);
  const codec = codecOf(machine.layout, type);
  const stride = Number(allocationSize(machine.layout, type));
  const count = Number(wellDefined(times, 'the count given to memset.pattern'));
  if (count === 0) return;
  noteVolatile(machine, call);
  const [pointer, size] = [
    pointerArgument(to, 'memset.pattern'),
    stride * (count - 1) + codec.size,
  ];
  const place = machine.memory.locate(pointer, size, 1, Access.write, 'memset.pattern');
  machine.spend(8 * size);
  for (let at = 0; at < size; at += stride)
    codec.write(machine, place.object, place.offset + at, pattern);
};

const loadRelative: Builtin = (machine, [base, offset], call) => {
  const what = 'llvm.load.relative';
  const table = pointerArgument(base, what);
  const bits = wellDefined(offset, `the offset given to ${what}`) as bigint;
  const entry = table.plus(Number(toSigned(bits, scalarWidth(call.operand(1).type))));
  const place = machine.memory.locate(entry, 4, 1, Access.read, what);
  const distance = codecOf(machine.layout, I32).read(machine, place.object, place.offset);
  const address = table.address + toSigned(bitsOf(wellDefined(distance, `what ${what} loads`)), 32);
  return new Pointer(address, machine.memory.exposedAt(address));
};

function invariance(isStart: boolean): Builtin {
  return (machine, args) => {
    const [size, pointer] = args.slice(-2);
    const object = pointer instanceof Pointer ? pointer.object : undefined;
    if (pointer instanceof Pointer && object?.reaches(pointer.address)) {
      const offset = Number(pointer.address - object.address);
      setInvariant({ object, offset }, Math.min(Number(size), object.size - offset), isStart);
      machine.spend(object.size);
    }
    return isStart ? NULL : undefined;
  };
}

const declareScope: Builtin = ({ frame, steps }, _, call) => {
  const list = call.operand(0);
  const node =
    list.kind === 'metadata' && list.metadata.kind === 'node' ? list.metadata : undefined;
  for (const scope of scopesIn(node)) (frame.scopeStarts ??= new Map()).set(scope, steps);
};

/** A landing pad's selector is 0, 1 or 2, so each type is sometimes the one that was thrown. */
const typeId: Builtin = (_, __, call) => BigInt(1 + (hashOfText(call.operand(0).name) & 1));

const sideEffect: Builtin = (machine, _, call) => {
  if (call.details.attributes.fn.memory !== 0)
    machine.outside.recordLoose(call, '@llvm.sideeffect');
};

const nothing: Builtin = () => undefined;
const firstArgument: Builtin = (_, [first]) => first;

export const INTRINSICS_WITH_EFFECTS: ReadonlyMap<string, Builtin> = new Map([
  ['llvm.memcpy', copyMemory('memcpy')],
  ['llvm.memcpy.inline', copyMemory('memcpy')],
  ['llvm.memmove', copyMemory('memmove')],
  ['llvm.memcpy.element.unordered.atomic', copyMemory('memcpy')],
  ['llvm.memmove.element.unordered.atomic', copyMemory('memmove')],
  ['llvm.memset.element.unordered.atomic', setMemory],
  ['llvm.experimental.memset.pattern', setPattern],
  ...MASKED_ACCESSES,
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
  ['llvm.sideeffect', sideEffect],
  ['llvm.ssa.copy', firstArgument],
  ['llvm.annotation', firstArgument],
  ['llvm.ptr.annotation', firstArgument],
  ['llvm.codeview.annotation', nothing],
  ['llvm.invariant.start', invariance(true)],
  ['llvm.invariant.end', invariance(false)],
  ['llvm.eh.typeid.for', typeId],
  ['llvm.load.relative', loadRelative],
  ['llvm.prefetch', nothing],
  ['llvm.fake.use', nothing],
  ['llvm.var.annotation', nothing],
  ['llvm.experimental.noalias.scope.decl', declareScope],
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
  if (tag === 'separate_storage') {
    const [a, b] = operands.map((one) => pointerArgument(one, 'llvm.assume').object);
    return a === undefined || a !== b;
  }
  if (!['noundef', 'nonnull', 'align', 'dereferenceable'].includes(tag)) {
    machine.doubts.aboutAll(`the assumption "${tag}"`);
    return true;
  }
  const scalars = scalarsOf(operands);
  if (!scalars.every(isConcrete)) return false;
  const [address, amount, offset = 0n] = scalars.map(bitsOf);
  if (tag === 'dereferenceable' && amount > 0n) {
    requireBytes(machine, scalars[0] as Pointer, amount, 'llvm.assume');
  }
  if (tag === 'align') return isPowerOfTwo(amount) ? (address - offset) % amount === 0n : !address;
  return tag !== 'nonnull' || address !== 0n;
}
