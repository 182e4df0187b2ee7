/** The instructions that allocate, read and write memory. */
import { CAPTURE_COMPONENTS } from '../core/ir/attribute-table';
import { Flag } from '../core/ir/flags';
import {
  intrinsicOf,
  type Alloca,
  type InstructionOf,
  type Load,
  type Store,
} from '../core/ir/instruction';
import { Access } from '../core/ir/memory-effects';
import type { AtomicOperation } from '../core/ir/opcodes';
import { allocationSize, isScalable } from '../core/ir/type-layout';
import { scalarWidth, type Type } from '../core/ir/types';
import type { Value } from '../core/ir/values';
import { wrap } from '../core/numeric/integer';
import { present } from '../core/support/invariant';
import { pureIntrinsic } from './builtins/pure';
import { codecOf } from './bytes';
import { Extent } from './doubts';
import type { Code, Step } from './frame';
import { captured } from './loans';
import type { Machine } from './machine';
import { readerOf, type Reader } from './operands';
import { binaryOperation } from './operations';
import { laneWise, type Operation } from './operations/lanes';
import { synchronize } from './permissions';
import { keepAssumptions, promisesOf } from './promises';
import { unsupported } from './stop';
import { wellDefined } from './undef';
import { bitsOf, filled, Pointer } from './values';

export function pointerReader(pointer: Value, code: Code, what: string): Reader<Pointer> {
  const read = readerOf(pointer, code);
  const name = `the address of ${what}`;
  return (machine, frame) => wellDefined(read(machine, frame), name) as Pointer;
}

export function compileAlloca(inst: Alloca, code: Code): Step {
  const { elementType, align } = inst.details;
  if (isScalable(elementType)) unsupported('scalable vectors');
  const size = allocationSize(code.fn.module.layout, elementType);
  const readCount = readerOf(inst.operand(0), code);
  const startsLater = inst.users.some((user) => intrinsicOf(user) === 'llvm.lifetime.start');
  return (machine, frame) => {
    const count = wellDefined(readCount(machine, frame), 'the size of the alloca') as bigint;
    const object = machine.memory.allocate('stack', inst, size * count, align);
    object.forgetContents();
    if (startsLater) object.state = 'dormant';
    object.owner = frame;
    frame.objects.push(object);
    return object.start;
  };
}

/** Holds a volatile access, or an atomic one that orders others, to `nosync`. */
function noteOrdering(
  machine: Machine,
  inst: InstructionOf<'load' | 'store' | 'atomicrmw' | 'cmpxchg'>,
  pointer: Pointer,
): void {
  const { ordering = 'unordered', syncScope } = inst.details;
  const orders = ordering !== 'unordered' && ordering !== 'monotonic' && !syncScope;
  if (pointer.object?.isLocal || pointer.object?.isConstant || !(orders || inst.has(Flag.volatile)))
    return;
  synchronize(machine, orders ? ordering : undefined, `the ${inst.opcode}`);
}

/** A volatile access may use an address that is not memory at all, such as a device's register. */
function isDevice(machine: Machine, pointer: Pointer): boolean {
  return machine.isChecking && !machine.memory.objectOf(pointer);
}

export function compileLoad(inst: Load, code: Code): Step {
  const { type } = inst;
  const codec = codecOf(code.fn.module.layout, type);
  const readPointer = pointerReader(inst.pointer, code, 'the load');
  const promises = promisesOf([], inst);
  const isVolatile = inst.has(Flag.volatile);
  const { align, ordering } = inst.details;
  if (codec.size === 0) return () => filled(type, () => 0n);
  return (machine, frame) => {
    const pointer = readPointer(machine, frame);
    if (isVolatile || ordering) noteOrdering(machine, inst, pointer);
    if (isVolatile) {
      machine.outside.recordVolatile(inst, [pointer]);
      if (isDevice(machine, pointer)) return machine.outside.readDevice(type);
    }
    const place = machine.memory.locate(pointer, codec.size, align, Access.read, 'the load');
    const value = codec.read(machine, place.object, place.offset);
    return promises ? keepAssumptions(machine, promises, value, type, 'the loaded value') : value;
  };
}

export function compileStore(inst: Store, code: Code): Step {
  const { type } = inst.value;
  const codec = codecOf(code.fn.module.layout, type);
  const readPointer = pointerReader(inst.pointer, code, 'the store');
  const readValue = readerOf(inst.value, code);
  const isVolatile = inst.has(Flag.volatile);
  const { align, ordering } = inst.details;
  const words = inst.metadata('captures');
  const captures = words?.operands.reduce((bits, _, at) => {
    return bits | (CAPTURE_COMPONENTS.get(words.stringAt(at) ?? '') ?? 0);
  }, 0);
  if (codec.size === 0) return () => undefined;
  return (machine, frame) => {
    const pointer = readPointer(machine, frame);
    let value = readValue(machine, frame);
    if (captures !== undefined && value instanceof Pointer) value = captured(value, captures);
    if (isVolatile || ordering) noteOrdering(machine, inst, pointer);
    if (isVolatile) {
      machine.outside.recordVolatile(inst, [value, pointer]);
      if (isDevice(machine, pointer)) return;
    }
    const place = machine.memory.locate(pointer, codec.size, align, Access.write, 'the store');
    codec.write(machine, place.object, place.offset, value);
  };
}

export function compileAtomic(inst: InstructionOf<'atomicrmw' | 'cmpxchg'>, code: Code): Step {
  const { type } = inst.operand(1);
  const codec = codecOf(code.fn.module.layout, type);
  const what = `the ${inst.opcode}`;
  const readPointer = pointerReader(inst.pointer, code, what);
  const [readFirst, readSecond] = inst.operands.slice(1).map((value) => readerOf(value, code));
  const update = inst.opcode === 'atomicrmw' && atomicUpdate(inst.details.operation, type);
  return (machine, frame) => {
    const pointer = readPointer(machine, frame);
    const { align } = inst.details;
    const place = machine.memory.locate(pointer, codec.size, align, Access.readwrite, what);
    noteOrdering(machine, inst, pointer);
    const { object, offset } = place;
    const [old, given] = [codec.read(machine, object, offset), readFirst(machine, frame)];
    if (update) {
      codec.write(machine, object, offset, update(machine, [old, given]));
      return old;
    }
    machine.doubts.require(Extent.nanBits);
    const [found, expected] = [old, given].map((one) => wellDefined(one, 'what cmpxchg compares'));
    const isEqual = bitsOf(found) === bitsOf(expected);
    const succeeds = isEqual && !(inst.has(Flag.weak) && machine.leeway());
    if (succeeds) codec.write(machine, object, offset, readSecond(machine, frame));
    return [old, BigInt(succeeds)];
  };
}

const ATOMIC_INTRINSICS: Partial<Record<AtomicOperation, string>> = {
  max: 'smax',
  min: 'smin',
  umax: 'umax',
  umin: 'umin',
  fmax: 'maxnum',
  fmin: 'minnum',
  fmaximum: 'maximum',
  fminimum: 'minimum',
  usub_sat: 'usub.sat',
};

function atomicUpdate(operation: AtomicOperation, type: Type): Operation {
  const signature = { result: type, operands: [type, type], flags: 0 };
  const formula = (compute: (old: bigint, given: bigint) => bigint): Operation =>
    laneWise(signature, (_, [old, given]) => wrap(compute(old, given), scalarWidth(type)));
  switch (operation) {
    case 'xchg':
      return (_, [, given]) => given;
    case 'add':
    case 'sub':
    case 'and':
    case 'or':
    case 'xor':
    case 'fadd':
    case 'fsub':
      return binaryOperation(operation, signature);
    case 'nand':
      return formula((old, given) => ~(old & given));
    case 'uinc_wrap':
      return formula((old, given) => (old >= given ? 0n : old + 1n));
    case 'udec_wrap':
      return formula((old, given) => (old === 0n || old > given ? given : old - 1n));
    case 'usub_cond':
      return formula((old, given) => (old >= given ? old - given : old));
    default:
      return present(pureIntrinsic(`llvm.${ATOMIC_INTRINSICS[operation]}`, signature), operation);
  }
}
