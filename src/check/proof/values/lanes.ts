/** A value of any type is a flat list of lanes, one for each scalar in it. */
import { memberCount, memberType, type Type } from '../../../core/ir/types';
import { present } from '../../../core/support/invariant';
import { notCovered } from '../no-proof';
import { renew, undefsIn } from '../terms/choices';
import { ite } from '../terms/logic';
import { choose } from '../terms/sums';
import { FALSE, Trait, type Term } from '../terms/term';

export interface Lane {
  /** For a pointer, its address. */
  readonly bits: Term;
  readonly poison: Term;
  /** What a pointer is based on. See `memory/provenance.ts`. */
  readonly provenance?: Term;
}

export type Lanes = readonly Lane[];

const MAX_LANES = 1024;

export function scalarsOf(type: Type): Type[] {
  if (type.kind === 'void' || type.kind === 'metadata') return [];
  if (type.kind !== 'vector' && type.kind !== 'array' && type.kind !== 'struct') return [type];
  if (type.kind === 'vector' && type.scalable) notCovered('scalable vectors');
  const scalars: Type[] = [];
  for (let index = 0; index < memberCount(type); index++) {
    scalars.push(...scalarsOf(present(memberType(type, index), 'a member')));
    if (Math.max(index, scalars.length) > MAX_LANES) notCovered(`more than ${MAX_LANES} lanes`);
  }
  return scalars;
}

export function defined(bits: Term): Lane {
  return { bits, poison: FALSE };
}

export function termsOf({ bits, poison, provenance }: Lane): Term[] {
  return provenance ? [bits, poison, provenance] : [bits, poison];
}

export function laneOf([bits, poison, provenance]: readonly Term[]): Lane {
  return { bits, poison, provenance };
}

export function chooseLane(condition: Term, a: Lane, b: Lane): Lane {
  if (a === b) return a;
  return {
    bits: choose(condition, a.bits, b.bits),
    poison: ite(condition, a.poison, b.poison),
    provenance: a.provenance && b.provenance && ite(condition, a.provenance, b.provenance),
  };
}

export function chooseLanes(condition: Term, a: Lanes, b: Lanes): Lanes {
  return a === b ? a : a.map((lane, index) => chooseLane(condition, lane, b[index]));
}

export function hasUndef(terms: readonly Term[]): boolean {
  return terms.some(({ traits }) => traits & Trait.undef);
}

/**
 * Each use of a value picks its undef bits anew. That shows only where two uses meet in one
 * operation, so it is there that the later ones get choices of their own.
 */
export function separateUses(uses: readonly (readonly Term[])[]): readonly (readonly Term[])[] {
  if (uses.filter(hasUndef).length < 2) return uses;
  const seen = new Set<Term>();
  return uses.map((terms) => {
    const undefs = undefsIn(terms);
    const isShared = undefs.some((undef) => seen.has(undef));
    const own = isShared ? renew(terms, 'undef', (undef) => seen.has(undef)) : terms;
    for (const undef of undefs) seen.add(undef);
    return own;
  });
}

export function separateLanes(lanes: Lanes): Lanes {
  return lanes.length < 2 ? lanes : separateUses(lanes.map(termsOf)).map(laneOf);
}
