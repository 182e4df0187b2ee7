/**
 * Computing with undef, which stands for a set of values. Bitwise operations follow the free bits
 * exactly. Any other operation is tried on each member of the set, or on a sample of a large one.
 */
import { sizeInBits } from '../core/ir/type-layout';
import type { Type } from '../core/ir/types';
import { encodeFloat, floatOfNumber } from '../core/numeric/float';
import { allOnes, bitLength, countOnes, signedMin } from '../core/numeric/integer';
import { Extent, mayMakePoison } from './doubts';
import type { Machine } from './machine';
import { undefinedBehaviour } from './stop';
import {
  bitsOf,
  isConcrete,
  Pointer,
  Poison,
  Undef,
  type Concrete,
  type RuntimeValue,
  type Scalar,
} from './values';

/** A set with more free bits than this is sampled. */
const MAX_FREE_BITS = 8;
const MAX_COMBINATIONS = 1024;

export const UNDEF_ARITHMETIC = 'arithmetic on undef';

interface Options {
  readonly values: readonly Concrete[];
  readonly areAll: boolean;
}

export function withFreeBits(bits: bigint, mask: bigint): bigint | Undef {
  return mask === 0n ? bits : new Undef(bits & ~mask, mask);
}

export function anyValueOf(machine: Machine, type: Type): Undef {
  return new Undef(0n, allOnes(Number(sizeInBits(machine.layout, type))));
}

export function isAnyValue(machine: Machine, value: Scalar, type: Type): boolean {
  return value instanceof Undef && !value.listed && value.mask === anyValueOf(machine, type).mask;
}

/** The values that a scalar may be. A sample has the edges, and the neighbours of `hints`. */
export function optionsOf(
  value: Concrete | Undef,
  type: Type,
  hints: readonly bigint[] = [],
): Options {
  if (isConcrete(value)) return { values: [value], areAll: true };
  if (value.listed) return { values: value.listed, areAll: true };
  const { bits, mask } = value;
  const areAll = countOnes(mask) <= MAX_FREE_BITS;
  const top = 1n << BigInt(bitLength(mask) - 1);
  const patterns = [0n, mask & -mask, mask, top, mask ^ top, top >> 1n, mask ^ (top >> 1n)];
  patterns.push(...hints.flatMap((hint) => [hint, hint + 1n, hint - 1n]));
  if (type.kind === 'float') {
    const infinity = encodeFloat(type.format, floatOfNumber(Infinity));
    patterns.push(infinity, infinity | signedMin(type.format.width));
  }
  if (areAll) for (let part = mask; part > 0n; part = (part - 1n) & mask) patterns.push(part);
  const values = [...new Set(patterns.map((pattern) => bits | (pattern & mask)))];
  return { values: type.kind === 'pointer' ? values.map((n) => new Pointer(n)) : values, areAll };
}

/** The scalar that may be any of these. */
export function anyOf(candidates: readonly Concrete[]): Concrete | Undef {
  const values = [...new Map(candidates.map((one) => [bitsOf(one).toString(16), one])).values()];
  if (values.length === 1) return values[0];
  const first = bitsOf(values[0]);
  const mask = values.reduce<bigint>((varying, one) => varying | (bitsOf(one) ^ first), 0n);
  const isCube = values.length === 2 ** countOnes(mask) && typeof values[0] === 'bigint';
  return new Undef(first & ~mask, mask, isCube ? undefined : values);
}

/**
 * Applies an operation to operands of which some are undef. Poison and undefined behaviour win.
 * `isWhole` may know that the results of a sample are all that there are.
 */
export function explore(
  machine: Machine,
  operands: readonly (Concrete | Undef)[],
  types: readonly Type[],
  compute: (operands: Concrete[]) => Scalar,
  isWhole?: (result: Concrete | Undef) => boolean,
): Scalar {
  const hints = operands.map((one) => (isConcrete(one) ? bitsOf(one) : one.bits));
  let combinations: Concrete[][] = [[]];
  let areAll = true;
  for (const [index, operand] of operands.entries()) {
    const options = optionsOf(operand, types[index], hints);
    const values = options.values.slice(0, Math.max(2, MAX_COMBINATIONS / combinations.length));
    areAll &&= options.areAll && values.length === options.values.length;
    combinations = combinations.flatMap((earlier) => values.map((value) => [...earlier, value]));
  }
  machine.spend(16 * combinations.length);
  const results = combinations.map(compute);
  const poison = results.find((result) => result instanceof Poison);
  if (poison) return poison;
  const result = anyOf(results.filter(isConcrete));
  if (areAll || isWhole?.(result)) return result;
  const mayBePoison = mayMakePoison(machine.frame.instruction);
  machine.approximate(UNDEF_ARITHMETIC, mayBePoison ? Extent.poison : Extent.undef);
  return result;
}

/** A listed set does not fit in bits, so it becomes one of its members. */
export function withoutList(machine: Machine, value: Undef): Concrete | Undef {
  if (!value.listed) return value;
  machine.approximate(UNDEF_ARITHMETIC, Extent.undef);
  return value.listed[0];
}

export function freeze(machine: Machine, value: Scalar, type: Type): Concrete {
  if (isConcrete(value)) return value;
  const { values, areAll } = optionsOf(
    value instanceof Poison ? anyValueOf(machine, type) : value,
    type,
    machine.scenario.hints,
  );
  if (!areAll) machine.approximate('the value that freeze picks');
  return values[machine.choose(values.length)];
}

/** A value that must be neither poison nor undef. `what` names it: "the branch condition". */
export function wellDefined(value: RuntimeValue, what: string): Concrete {
  if (isConcrete(value)) return value;
  if (value instanceof Poison) return undefinedBehaviour(`${what} is poison`, value);
  return undefinedBehaviour(`${what} is undef`);
}
