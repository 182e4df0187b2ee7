/**
 * What attributes and metadata promise about a value. Breaking `nonnull`, `align`, `range` or
 * `nofpclass` makes it poison. Breaking `noundef` or `dereferenceable` is undefined behaviour.
 */
import type { AttributeSet } from '../core/ir/attributes';
import type { Instruction } from '../core/ir/instruction';
import { scalarType, type Type } from '../core/ir/types';
import { FloatClass } from '../core/numeric/float-class';
import type { Machine } from './machine';
import { classOf } from './operations/floats';
import { optionsOf, wellDefined } from './undef';
import {
  bitsOf,
  mapScalars,
  Poison,
  type Concrete,
  type Pointer,
  type RuntimeValue,
  type Scalar,
} from './values';

/** From the first up to but not including the second, wrapping round. */
export type Range = readonly [bigint, bigint];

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

/** The value once it has been held to the promises. `what` names it: "argument 1 of @f". */
export function keepAssumptions(
  machine: Machine,
  promises: Promises,
  value: RuntimeValue,
  type: Type,
  what: string,
): RuntimeValue {
  return mapScalars(type, value, (given, member): Scalar => {
    let scalar = given;
    if (!(given instanceof Poison)) {
      const edges = promises.ranges.flat(2);
      for (const option of optionsOf(given, scalarType(member), edges).values) {
        const broken = brokenBy(machine, promises, option, member);
        if (broken) scalar = machine.poison(`${what} breaks its promise of ${broken}`);
      }
    }
    if (!promises.noundef) return scalar;
    const concrete = wellDefined(scalar, `${what}, which must be well defined,`);
    if (typeof concrete !== 'bigint') {
      requireBytes(machine, concrete, promises.dereferenceable, what);
      if (concrete.address) requireBytes(machine, concrete, promises.dereferenceableOrNull, what);
    }
    return concrete;
  });
}

export function requireBytes(machine: Machine, pointer: Pointer, size: bigint, what: string): void {
  if (size === 0n) return;
  machine.memory.locate(pointer, Number(size), 1, 0, `dereferenceable(${size}) on ${what}`);
}
