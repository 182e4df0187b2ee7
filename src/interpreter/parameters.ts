/** Passing arguments, with what the attributes of both the call and the callee promise of them. */
import { AttributeList, type AttributeSet } from '../core/ir/attributes';
import type { IRFunction } from '../core/ir/function';
import type { CallLike } from '../core/ir/instruction';
import { Access, ANY_EFFECTS } from '../core/ir/memory-effects';
import { abiAlignment, allocationSize, isSized, storeSize } from '../core/ir/type-layout';
import type { Type } from '../core/ir/types';
import type { DataLayout } from '../core/target/data-layout';
import { layOutVariadic } from './builtins/varargs';
import { copyBytes } from './bytes';
import type { Frame } from './frame';
import { Captures, isBinding, lend, termsOf, type Terms } from './loans';
import type { Machine } from './machine';
import { keepAssumptions, promisesOf, type Promises } from './promises';
import { undefinedBehaviour } from './stop';
import { isConcrete, Pointer, Undef, type RuntimeValue } from './values';

export const nameOf = (fn: IRFunction | undefined): string =>
  fn?.name ? `@${fn.name}` : 'the callee';

/** The attributes of one argument, on the callee and at the call. */
export function attributesOfArgument(
  callee: IRFunction | undefined,
  call: CallLike | undefined,
  index: number,
): AttributeSet[] {
  const lists = [callee?.attributes, call?.details.attributes];
  return lists.map((list = AttributeList.EMPTY) => list.parameter(index));
}

export function byValueType(sets: readonly AttributeSet[]): Type | undefined {
  return sets.map((set) => set.get('byval')?.type).find(Boolean);
}

/** The attributes that name what their pointer points to, which must then be there. */
const POINTEE_ATTRIBUTES = ['sret', 'byref', 'inalloca', 'preallocated'];

export function pointeeType(sets: readonly AttributeSet[]): Type | undefined {
  const types = sets.flatMap((set) => POINTEE_ATTRIBUTES.map((name) => set.get(name)?.type));
  return types.find((type) => type && isSized(type));
}

function promisesOfArgument(
  sets: readonly AttributeSet[],
  layout: DataLayout,
): Promises | undefined {
  const promises = promisesOf(sets);
  const pointee = pointeeType(sets);
  if (!pointee) return promises;
  const { align = 0n, dereferenceable = 0n } = promises ?? {};
  const isResult = sets.some((set) => set.has('sret'));
  const size = storeSize(layout, pointee);
  return {
    nonnull: false,
    dereferenceableOrNull: 0n,
    ranges: [],
    excludedClasses: 0,
    ...promises,
    noundef: true,
    align: align || (isResult ? BigInt(abiAlignment(layout, pointee)) : 0n),
    dereferenceable: size > dereferenceable ? size : dereferenceable,
  };
}

type Guard = (machine: Machine, args: RuntimeValue[]) => RuntimeValue[];

/** Holds the values of the arguments to their promises. Without a call, for the outermost one. */
export function argumentGuard(callee: IRFunction | undefined, call?: CallLike): Guard {
  const types = call?.args.map(({ type }) => type) ?? callee?.functionType.parameters ?? [];
  const layout = (callee ?? call?.fn)?.module.layout;
  const promised = types.flatMap((type, index) => {
    const sets = attributesOfArgument(callee, call, index);
    // A call may have another type than its callee, whose attributes then do not fit.
    if (callee?.args[index]?.type !== type) sets.shift();
    const promises = layout && promisesOfArgument(sets, layout);
    const isWritable = sets.some((set) => set.has('writable'));
    const isOnlyImplied = promises?.noundef && !promisesOf(sets)?.noundef;
    return promises ? { promises, isWritable, isOnlyImplied, type, index } : [];
  });
  const isLasting = callee?.isDeclaration === false;
  return (machine, args) => {
    for (const { promises, isWritable, isOnlyImplied, type, index } of promised) {
      // LLVM passes poison for an `sret` or a `byref` that is not used.
      if (isOnlyImplied && !isConcrete(args[index])) {
        machine.contest(`${describe(machine, callee, call, index)} points to nothing`);
        continue;
      }
      const value = keepAssumptions(machine, promises, args[index], type, {
        what: () => describe(machine, callee, call, index),
        isInput: !call,
        isLasting,
      });
      if (isWritable && promises.dereferenceable > 0n && (value as Pointer).object?.isConstant) {
        undefinedBehaviour(
          `${describe(machine, callee, call, index)} is constant, against writable`,
        );
      }
      args[index] = value;
    }
    return args;
  };
}

function describe(
  machine: Machine,
  callee: IRFunction | undefined,
  call: CallLike | undefined,
  index: number,
): string {
  if (callee && !call) return `the argument ${machine.labels.of(callee.args[index])}`;
  return `argument ${index + 1} of ${nameOf(callee)}`;
}

type Binder = (machine: Machine, frame: Frame, args: readonly RuntimeValue[]) => void;

/** Gives a new frame its arguments. */
export function argumentBinder(fn: IRFunction, call: CallLike | undefined): Binder {
  const pointers = fn.args.flatMap(({ index, type }) => {
    if (type.kind !== 'pointer') return [];
    const sets = attributesOfArgument(fn, call, index);
    const terms = termsOf(sets);
    return { index, terms, isBound: isBinding(terms), copied: byValueType(sets) };
  });
  return (machine, frame, args) => {
    const { values, code } = frame;
    const first = code.instructions.length;
    for (let index = 0; index < fn.args.length; index++) values[first + index] = args[index];
    for (const { index, terms, isBound, copied } of pointers) {
      const value = copied ? copyByValue(machine, frame, args[index], index, copied) : args[index];
      const isLent = isBound || frame.effects !== ANY_EFFECTS;
      values[first + index] = isLent ? lent(machine, frame, terms, value) : value;
    }
    if (fn.functionType.variadic) frame.variadic = layOutVariadic(machine, frame, args, call);
  };
}

function lent(machine: Machine, frame: Frame, terms: Terms, value: RuntimeValue): RuntimeValue {
  if (value instanceof Undef && terms.captures !== Captures.all) {
    machine.contest('an undef pointer is promised not to be captured');
  }
  return value instanceof Pointer ? lend(frame, terms, value) : value;
}

function copyByValue(
  machine: Machine,
  frame: Frame,
  original: RuntimeValue,
  index: number,
  type: Type,
): Pointer {
  const parameter = frame.code.fn.args[index];
  const size = allocationSize(machine.layout, type);
  const align = Number(parameter.attributes.number('align') ?? abiAlignment(machine.layout, type));
  // It is the caller that reads the original.
  machine.frame = frame.caller ?? frame;
  const access = frame.caller ? Access.read : Access.none;
  const from = machine.memory.locateByValue(original, Number(size), access);
  machine.frame = frame;
  const copy = machine.memory.allocate('stack', parameter, size, align);
  copyBytes(copy, 0, from.object, from.offset, copy.size);
  copy.owner = frame;
  frame.objects.push(copy);
  return copy.start;
}
