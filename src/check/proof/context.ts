/** What the encoding of one function's instructions shares: where it is, and what can go wrong. */
import type { IRFunction } from '../../core/ir/function';
import { memberCount, memberType, type Type } from '../../core/ir/types';
import { present } from '../../core/support/invariant';
import { pointerLayout, type DataLayout } from '../../core/target/data-layout';
import { hasMembers } from '../../interpreter/values';
import type { Script } from './script';
import {
  and,
  apply,
  bitSort,
  differ,
  FALSE,
  notCovered,
  number,
  or,
  slice,
  TRUE,
  type Lane,
  type Lanes,
  type Term,
} from './terms';

/** A pointer is its address, below this many bits that say which object it is based on. */
export const PROVENANCE_BITS = 16;
export const COUNT_BITS = 16;
const MAX_LANES = 256;
const MAX_INTEGER_WIDTH = 1024;

/** A call that may write, a store, or a volatile access. Both sides must make the same ones. */
export interface Effect {
  readonly reached: Term;
  /** How many effects come before it. */
  readonly index: Term;
  readonly identity: string;
  /** Attributes and metadata that are not modelled. The target may only have fewer. */
  readonly promises: readonly string[];
  readonly operands: Lanes;
}

export type Arguments = readonly (readonly [Term, string])[];

export class Context {
  readonly layout: DataLayout;
  /** When control gets to the current instruction. */
  reached: Term = TRUE;
  /** How many effects there have been by then. It stands for the state of the outside. */
  count: Term = number(0, COUNT_BITS);
  readonly undefinedWhen: Term[] = [];
  readonly effects: Effect[] = [];
  /** The ways in which the function ends. `how` is 0 for a return. */
  readonly endings: { reached: Term; count: Term; how: Term; value?: Lanes }[] = [];

  constructor(
    readonly script: Script,
    readonly fn: IRFunction,
    readonly side: 'source' | 'target',
  ) {
    this.layout = fn.module.layout;
  }

  scalarsOf(type: Type): Type[] {
    if (!hasMembers(type)) return [type];
    if (type.kind === 'vector' && type.scalable) notCovered('scalable vectors');
    const scalars: Type[] = [];
    for (let index = 0; index < memberCount(type); index++) {
      scalars.push(...this.scalarsOf(present(memberType(type, index), 'a member')));
      if (Math.max(index, scalars.length) > MAX_LANES) notCovered(`more than ${MAX_LANES} lanes`);
    }
    return scalars;
  }

  widthOf(scalar: Type): number {
    if (scalar.kind === 'pointer') return this.addressWidth(scalar) + PROVENANCE_BITS;
    if (scalar.kind === 'integer') {
      return scalar.width > MAX_INTEGER_WIDTH ? notCovered(`i${scalar.width}`) : scalar.width;
    }
    if (scalar.kind !== 'float') return notCovered(`values of a ${scalar.kind} type`);
    const { name, width } = scalar.format;
    return name === 'x86_fp80' || name === 'ppc_fp128' ? notCovered(name) : width;
  }

  addressWidth(pointer: Type): number {
    const { width, indexWidth } = pointerLayout(this.layout, 0);
    const isOrdinary = pointer.kind === 'pointer' && pointer.addressSpace === 0;
    if (!isOrdinary || width !== indexWidth) notCovered('other address spaces');
    this.script.isExact = false;
    return width;
  }

  addressOf(bits: Term, pointer: Type): Term {
    return slice(bits, 0, this.addressWidth(pointer));
  }

  get isNullValid(): boolean {
    return this.fn.attributes.fn.has('null_pointer_is_valid');
  }

  undefinedIf(condition: Term): void {
    this.undefinedWhen.push(this.script.truth(and(this.reached, condition)));
  }

  /** The bits of a value that must be neither poison nor undef. */
  wellDefined({ bits, poison }: Lane): Term {
    const settled = this.script.settled(bits);
    this.undefinedIf(or(poison, differ(bits, settled)));
    return settled;
  }

  /** A value from the outside, which may be poison and may have any bits undef. */
  input(key: string, type: Type, args: Arguments = [], isWellDefined = false): Lanes {
    const { script } = this;
    return this.scalarsOf(type).map((scalar, lane) => {
      const width = this.widthOf(scalar);
      const name = `${key} ${lane} ${scalar.kind}`;
      const bits = script.unknown(name, bitSort(width), args);
      if (isWellDefined) return { bits, poison: FALSE };
      const poison = script.unknown(`${name} poison`, 'Bool', args);
      script.hasUndefInputs = true;
      if (!script.allowsUndefInputs) return { bits, poison };
      const mask = script.unknown(`${name} undef`, bitSort(width), args);
      const free = apply('bvand', mask, script.variable('undef', width, name));
      return { bits: apply('bvxor', bits, free), poison };
    });
  }
}
