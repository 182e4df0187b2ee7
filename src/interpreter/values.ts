/** The values that a running program holds. An integer or a float is its bits, as a `bigint`. */
import type { Instruction } from '../core/ir/instruction';
import { memberCount, memberType, type Type } from '../core/ir/types';
import { present } from '../core/support/invariant';
import { MAX_MEMBERS } from './limits';
import type { Loan } from './loans';
import type { MemoryObject } from './memory';
import { unsupported } from './stop';

export class Poison {
  /**
   * `cause` completes "poison, because ...". `origin` is the instruction that made it. `isSpread`
   * says that it comes of loading bytes of which only some were poison.
   */
  constructor(
    readonly cause: string,
    readonly origin: Instruction | undefined,
    readonly isSpread = false,
  ) {}
}

/**
 * A value that may be different at every use. Either the bits of `mask` are free and the others
 * are those of `bits`, or it is any one of `listed`.
 */
export class Undef {
  constructor(
    readonly bits: bigint,
    readonly mask: bigint,
    readonly listed?: readonly Concrete[],
  ) {}
}

export class Pointer {
  /** `object` is what it is based on. Null, and a pointer made from an integer, have none. */
  constructor(
    readonly address: bigint,
    readonly object?: MemoryObject,
    readonly loan?: Loan,
  ) {}

  plus(bytes: number): Pointer {
    return new Pointer(this.address + BigInt(bytes), this.object, this.loan);
  }
}

export const NULL = new Pointer(0n);

export type Concrete = bigint | Pointer;
export type Scalar = Concrete | Poison | Undef;
/** A vector, an array or a struct is the list of its members. */
export type RuntimeValue = Scalar | readonly RuntimeValue[];

export function isList(value: RuntimeValue): value is readonly RuntimeValue[] {
  return Array.isArray(value);
}

export function isConcrete(value: RuntimeValue): value is Concrete {
  return typeof value === 'bigint' || value instanceof Pointer;
}

export function bitsOf(value: Concrete): bigint {
  return typeof value === 'bigint' ? value : value.address;
}

export function scalarsOf(value: RuntimeValue): Scalar[] {
  return isList(value) ? value.flatMap(scalarsOf) : [value];
}

export function hasMembers(type: Type): boolean {
  return type.kind === 'vector' || type.kind === 'array' || type.kind === 'struct';
}

const scalarCounts = new WeakMap<Type, number>();

function scalarCount(type: Type): number {
  if (type.kind === 'array' || type.kind === 'vector') {
    return memberCount(type) * Math.max(1, scalarCount(type.element));
  }
  if (type.kind !== 'struct') return 1;
  const count =
    scalarCounts.get(type) ?? type.fields.reduce((sum, field) => sum + scalarCount(field), 1);
  scalarCounts.set(type, count);
  return count;
}

/** Stops the run if values of the type are too large to hold, or their size is not fixed. */
export function memberTypes(type: Type): Type[] {
  if (type.kind === 'vector' && type.scalable) unsupported('scalable vectors');
  if (scalarCount(type) > MAX_MEMBERS) {
    unsupported(`a value of more than ${MAX_MEMBERS.toLocaleString('en-US')} members`);
  }
  return Array.from({ length: memberCount(type) }, (_, index) => {
    return present(memberType(type, index), 'the type of a member');
  });
}

/** A value of the type with each of its scalars made by `make`. */
export function filled(type: Type, make: (scalar: Type) => Scalar): RuntimeValue {
  return hasMembers(type) ? memberTypes(type).map((member) => filled(member, make)) : make(type);
}

export function mapScalars(
  type: Type,
  value: RuntimeValue,
  change: (scalar: Scalar, type: Type) => Scalar,
): RuntimeValue {
  if (!isList(value)) return change(value, type);
  return memberTypes(type).map((member, index) => mapScalars(member, value[index], change));
}

export function isSameValue(a: RuntimeValue | undefined, b: RuntimeValue | undefined): boolean {
  if (a === b || (a instanceof Poison && b instanceof Poison)) return true;
  if (a === undefined || b === undefined) return false;
  if (isList(a))
    return (
      isList(b) &&
      a.length === b.length &&
      a.every((member, index) => isSameValue(member, b[index]))
    );
  if (a instanceof Undef) return b instanceof Undef && a.bits === b.bits && a.mask === b.mask;
  return a instanceof Pointer && b instanceof Pointer && a.address === b.address;
}
