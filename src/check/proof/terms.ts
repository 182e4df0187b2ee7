/** SMT-LIB terms, as text. The connectives fold constants, since most values are never poison. */
import { wrap } from '../../core/numeric/integer';

export type Term = string;

export const TRUE = 'true';
export const FALSE = 'false';

/** One scalar: its bits, which mean nothing if it is poison. An `i1` is a vector of one bit. */
export interface Lane {
  readonly bits: Term;
  readonly poison: Term;
}

/** A value as all its scalars, in order. */
export type Lanes = readonly Lane[];

/** Ends an attempt at a proof. The message completes "no proof, because ...". */
export class NoProof extends Error {}

export function notCovered(what: string): never {
  throw new NoProof(`proofs do not cover ${what}`);
}

export function apply(operator: string, ...operands: Term[]): Term {
  return operands.length === 0 ? operator : `(${operator} ${operands.join(' ')})`;
}

export function bitSort(width: number): string {
  return `(_ BitVec ${width})`;
}

export function number(value: bigint | number, width: number): Term {
  return `(_ bv${wrap(BigInt(value), width)} ${width})`;
}

function connective(operator: string, terms: readonly Term[], unit: Term, zero: Term): Term {
  const kept = [...new Set(terms)].filter((term) => term !== unit);
  if (kept.includes(zero)) return zero;
  return kept.length > 1 ? `(${operator} ${kept.join(' ')})` : (kept[0] ?? unit);
}

export const allOf = (terms: readonly Term[]): Term => connective('and', terms, TRUE, FALSE);
export const anyOf = (terms: readonly Term[]): Term => connective('or', terms, FALSE, TRUE);
export const and = (...terms: Term[]): Term => allOf(terms);
export const or = (...terms: Term[]): Term => anyOf(terms);

/** The condition, if the flag is set. */
export function when(flags: number, flag: number, condition: Term): Term {
  return flags & flag ? condition : FALSE;
}

export function not(term: Term): Term {
  if (term === TRUE) return FALSE;
  return term === FALSE ? TRUE : `(not ${term})`;
}

export function equal(a: Term, b: Term): Term {
  return a === b ? TRUE : `(= ${a} ${b})`;
}

export function differ(a: Term, b: Term): Term {
  return not(equal(a, b));
}

export function ite(condition: Term, ifTrue: Term, ifFalse: Term): Term {
  if (condition === TRUE || ifTrue === ifFalse) return ifTrue;
  return condition === FALSE ? ifFalse : `(ite ${condition} ${ifTrue} ${ifFalse})`;
}

export const bitOf = (condition: Term): Term => ite(condition, '#b1', '#b0');
export const isSet = (bit: Term): Term => equal(bit, '#b1');

/** `count` bits from `low` up. */
export function slice(term: Term, low: number, count: number): Term {
  return `((_ extract ${low + count - 1} ${low}) ${term})`;
}

/** The first part is the most significant. */
export function join(parts: readonly Term[]): Term {
  return parts.length === 1 ? parts[0] : `(concat ${parts.join(' ')})`;
}

export function resize(term: Term, from: number, to: number, isSigned = false): Term {
  if (to <= from) return to === from ? term : slice(term, 0, to);
  return `((_ ${isSigned ? 'sign' : 'zero'}_extend ${to - from}) ${term})`;
}

export function isNegative(term: Term, width: number): Term {
  return isSet(slice(term, width - 1, 1));
}

export const defined = (bits: Term): Lane => ({ bits, poison: FALSE });

export function chooseLane(condition: Term, a: Lane, b: Lane): Lane {
  return { bits: ite(condition, a.bits, b.bits), poison: ite(condition, a.poison, b.poison) };
}
