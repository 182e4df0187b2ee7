/** What a run of bytes holds, and values laid out as bytes. */
import { allocationSize, storeSize, structLayout } from '../../../core/ir/type-layout';
import { memberCount, memberType, type Type } from '../../../core/ir/types';
import { present } from '../../../core/support/invariant';
import type { DataLayout } from '../../../core/target/data-layout';
import { notCovered } from '../no-proof';
import { concat, extract } from '../terms/bits';
import { equals } from '../terms/compare';
import { anyOf, ite, not } from '../terms/logic';
import { choose } from '../terms/sums';
import { constant, type Term } from '../terms/term';
import { separateUses } from '../values/lanes';
import { noProvenance } from './provenance';

export interface Bytes {
  /** The byte at the lowest address is the least significant. */
  readonly bits: Term;
  /** For each byte, whether it is poison. One that holds several lanes has a mask of 8 bits here. */
  readonly poison: readonly Term[];
  /** For each byte, what pointer it is part of. */
  readonly provenance: readonly Term[];
}

export function bytesOf(bits: Term, poison: Term, provenance = noProvenance()): Bytes {
  const size = bits.width / 8;
  return {
    bits,
    poison: Array<Term>(size).fill(poison),
    provenance: Array<Term>(size).fill(provenance),
  };
}

export function sliceBytes(bytes: Bytes, start: number, size: number): Bytes {
  if (size === bytes.poison.length) return bytes;
  return {
    bits: extract(bytes.bits, 8 * start, 8 * size),
    poison: bytes.poison.slice(start, start + size),
    provenance: bytes.provenance.slice(start, start + size),
  };
}

/** The pieces one after another, from the lowest address. */
export function joinBytes(pieces: readonly Bytes[]): Bytes {
  if (pieces.length === 1) return pieces[0];
  const uses = separateUses(
    pieces.map(({ bits, poison, provenance }) => [bits, ...poison, ...provenance]),
  );
  const part = (which: number): Term[] =>
    uses.flatMap((terms, at) => {
      const size = pieces[at].poison.length;
      return terms.slice(1 + which * size, 1 + (which + 1) * size);
    });
  return {
    bits: concat(uses.map(([bits]) => bits).toReversed()),
    poison: part(0),
    provenance: part(1),
  };
}

export function poisonMask(poison: Term): Term {
  return poison.width === 0 ? ite(poison, constant(-1, 8), constant(0, 8)) : poison;
}

export function hasPoison({ poison }: Bytes): Term {
  return anyOf(poison.map((one) => (one.width === 0 ? one : not(equals(one, 0)))));
}

function choosePoison(condition: Term, a: Term, b: Term): Term {
  return a.width === b.width ? ite(condition, a, b) : ite(condition, poisonMask(a), poisonMask(b));
}

/** Whether it is a vector whose lanes share bytes. In memory it is like one wide integer. */
export function isPacked(type: Type): boolean {
  return type.kind === 'vector' && type.element.kind === 'integer' && type.element.width % 8 !== 0;
}

export function chooseBytes(condition: Term, a: Bytes, b: Bytes): Bytes {
  if (a === b) return a;
  return {
    bits: choose(condition, a.bits, b.bits),
    poison: a.poison.map((poison, at) => choosePoison(condition, poison, b.poison[at])),
    provenance: a.provenance.map((provenance, at) => ite(condition, provenance, b.provenance[at])),
  };
}

/** Turns a number into the bits of its bytes, and back. */
export function inMemoryOrder(layout: DataLayout, bits: Term): Term {
  if (!layout.bigEndian) return bits;
  return concat(Array.from({ length: bits.width / 8 }, (_, at) => extract(bits, 8 * at, 8)));
}

export function memberOffset(layout: DataLayout, type: Type, index: number): number {
  if (type.kind === 'struct') return Number(structLayout(layout, type).offsets[index]);
  const element = present(memberType(type, index), 'a member');
  if (type.kind === 'array') return index * Number(allocationSize(layout, element));
  if (isPacked(type)) notCovered('vectors whose lanes are not whole bytes, inside other values');
  return index * Number(storeSize(layout, element));
}

/** Where each lane of a value lies. */
export function laneOffsets(layout: DataLayout, type: Type, start = 0): number[] {
  if (type.kind !== 'vector' && type.kind !== 'array' && type.kind !== 'struct') return [start];
  return Array.from({ length: memberCount(type) }, (_, index) => {
    const member = present(memberType(type, index), 'a member');
    return laneOffsets(layout, member, start + memberOffset(layout, type, index));
  }).flat();
}
