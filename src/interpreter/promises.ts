/**
 * What attributes and metadata promise about a value. Breaking `nonnull`, `align`, `range` or
 * `nofpclass` makes it poison. Breaking `noundef` or `dereferenceable` is undefined behaviour.
 */
import type { AttributeSet } from '../core/ir/attributes';
import type { Instruction } from '../core/ir/instruction';
import { Access } from '../core/ir/memory-effects';
import { scalarType, type Type } from '../core/ir/types';
import { FloatClass } from '../core/numeric/float-class';
import type { Machine } from './machine';
import type { MemoryObject } from './memory';
import { classOf } from './operations/floats';
import { optionsOf, wellDefined } from './undef';
import {
  bitsOf,
  isConcrete,
  mapScalars,
  Poison,
  type Concrete,
  type Pointer,
  type RuntimeValue,
  type Scalar,
} from './values';

/** From the first up to but not including the second, wrapping round. */
type Range = readonly [bigint, bigint];

export interface Promises {
  readonly noundef: boolean;
  readonly nonnull: boolean;
  readonly align: bigint;
  readonly dereferenceable: bigint;
  readonly dereferenceableOrNull: bigint;
  /** The value is in one range of each list. */
  readonly ranges: readonly (readonly Range[])[];
  readonly excludedClasses: number;
}

/** What these attributes and the metadata of `inst` promise together, if anything. */
export function promisesOf(
  sets: readonly AttributeSet[],
  inst?: Instruction,
): Promises | undefined {
  const has = (name: string): boolean =>
    sets.some((set) => set.has(name)) || inst?.metadata(name) !== undefined;
  const numbers = (name: string): bigint[] => [
    ...sets.map((set) => set.number(name) ?? 0n),
    inst?.metadata(name)?.integerAt(0) ?? 0n,
  ];
  const largest = (name: string): bigint => numbers(name).reduce((a, b) => (a > b ? a : b));
  const names = ['noundef', 'nonnull', 'align', 'range', 'nofpclass'];
  const isDereferenceable = has('dereferenceable') || has('dereferenceable_or_null');
  if (!isDereferenceable && !names.some(has)) return undefined;

  const node = inst?.metadata('range');
  const bounds = [
    ...sets.map((set) => set.get('range')?.numbers ?? []),
    node?.operands.map((_, index) => node.integerAt(index) ?? 0n) ?? [],
  ];
  return {
    noundef: has('noundef') || isDereferenceable,
    nonnull: has('nonnull'),
    align: largest('align'),
    dereferenceable: largest('dereferenceable'),
    dereferenceableOrNull: largest('dereferenceable_or_null'),
    ranges: bounds.filter((list) => list.length > 0).map(inPairs),
    excludedClasses: Number(numbers('nofpclass').reduce((a, b) => a | b)),
  };
}

function inPairs(bounds: readonly bigint[]): Range[] {
  return bounds.flatMap((low, index): Range[] => (index % 2 ? [] : [[low, bounds[index + 1]]]));
}

function brokenBy(machine: Machine, promises: Promises, value: Concrete, type: Type): string {
  const bits = bitsOf(value);
  if (promises.nonnull && bits === 0n) return 'nonnull';
  if (promises.align > 1n && bits % promises.align !== 0n) return `align ${promises.align}`;
  const isIn = ([low, high]: Range): boolean =>
    low <= high ? low <= bits && bits < high : low <= bits || bits < high;
  if (!promises.ranges.every((list) => list.some(isIn))) return 'range';
  if (type.kind !== 'float' || promises.excludedClasses === 0) return '';
  const floatClass = classOf(type.format, bits);
  if (floatClass & FloatClass.nan) machine.observeNan();
  return floatClass & promises.excludedClasses ? 'nofpclass' : '';
}

/** An argument, which is put into words only if it breaks a promise. */
interface Subject {
  what(): string;
  /** Whether it comes from outside the run, so that no instruction is to blame for it. */
  readonly isInput: boolean;
  /** Whether LLVM takes it to stay dereferenceable. */
  readonly isLasting: boolean;
}

/** The value once it has been held to the promises. A string names it: "the loaded value". */
export function keepAssumptions(
  machine: Machine,
  promises: Promises,
  value: RuntimeValue,
  type: Type,
  subject: string | Subject,
): RuntimeValue {
  const isPlain = typeof subject === 'string';
  const what = (): string => (isPlain ? subject : subject.what());
  const limitsValue = promises.ranges.length > 0 || promises.excludedClasses !== 0;
  machine.doubts.notePromise(
    limitsValue || promises.nonnull || promises.align > 1n,
    promises.noundef,
  );
  return mapScalars(type, value, (given, member): Scalar => {
    let scalar = given;
    if (!(given instanceof Poison)) {
      const options = isConcrete(given)
        ? [given]
        : optionsOf(given, scalarType(member), promises.ranges.flat(2)).values;
      for (const option of options) {
        const broken = brokenBy(machine, promises, option, member);
        if (!broken) continue;
        const cause = `${what()} breaks its promise of ${broken}`;
        scalar = !isPlain && subject.isInput ? new Poison(cause, undefined) : machine.poison(cause);
      }
    }
    if (!promises.noundef) return scalar;
    if (!isConcrete(scalar)) return wellDefined(scalar, `${what()}, which must be well defined,`);
    if (typeof scalar === 'bigint') return scalar;
    const { dereferenceable: least, dereferenceableOrNull: unlessNull } = promises;
    const size = scalar.address !== 0n && unlessNull > least ? unlessNull : least;
    const object = size > 0n && requireBytes(machine, scalar, size, what());
    if (object && (isPlain || subject.isLasting)) object.isPinned = true;
    return scalar;
  });
}

export function requireBytes(
  machine: Machine,
  pointer: Pointer,
  size: bigint,
  what: string,
): MemoryObject {
  const promise = `dereferenceable(${size}) on ${what}`;
  return machine.memory.locate(pointer, Number(size), 1, Access.none, promise).object;
}
