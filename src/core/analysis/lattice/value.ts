/**
 * A lattice value is what an analysis knows of a value so far. It starts at the top and only ever
 * moves down, which is why the search ends.
 *
 *               unknown                no way to compute it has been found yet
 *                undef
 *   constant    range    not           a range of integers may still widen
 *             overdefined              it may be anything
 */
import {
  integerOfType,
  isNullValue,
  isUndefOrPoison,
  nullValue,
  type Constant,
} from '../../ir/constants';
import { scalarType, scalarWidth, type Type } from '../../ir/types';
import type { IntegerPredicate } from '../../numeric/integer';
import { IntegerRange } from '../../numeric/range';
import { constantRange } from '../values/value-range';

export type LatticeValue =
  | { readonly kind: 'unknown' | 'undef' | 'overdefined' }
  // An integer constant is held as a range of one value.
  | { readonly kind: 'constant'; readonly value: Constant }
  // A pointer that is anything but this one, which is most often null.
  | { readonly kind: 'not'; readonly value: Constant }
  | { readonly kind: 'range'; readonly range: IntegerRange; readonly orUndef: boolean };

export const UNKNOWN: LatticeValue = { kind: 'unknown' };
export const OVERDEFINED: LatticeValue = { kind: 'overdefined' };
const UNDEF: LatticeValue = { kind: 'undef' };

export function inRange(range: IntegerRange, orUndef = false): LatticeValue {
  if (range.isEmpty) return UNKNOWN;
  return range.isFull ? OVERDEFINED : { kind: 'range', range, orUndef };
}

export function exactly(value: Constant): LatticeValue {
  if (isUndefOrPoison(value)) return UNDEF;
  return value.kind === 'int' ? inRange(constantRange(value)) : { kind: 'constant', value };
}

export function nonNull(type: Type): LatticeValue {
  return { kind: 'not', value: nullValue(type) };
}

/** Anything but this constant. */
export function excluding(value: Constant): LatticeValue {
  return value.kind === 'int' ? inRange(constantRange(value).inverse()) : { kind: 'not', value };
}

export function isSingle(state: LatticeValue): boolean {
  return state.kind === 'constant' || (state.kind === 'range' && state.range.size === 1n);
}

/** What is known when two facts both hold. Where one lattice value cannot say it all, `a` wins. */
export function both(a: LatticeValue, b: LatticeValue): LatticeValue {
  if (a.kind === 'unknown' || b.kind === 'overdefined') return a;
  if (b.kind === 'unknown' || a.kind === 'overdefined') return b;
  if (isSingle(a) || isSingle(b)) return isSingle(a) ? a : b;
  if (a.kind !== 'range' || b.kind !== 'range') return a;
  const [range, orUndef] = [a.range.intersect(b.range), a.orUndef || b.orUndef];
  return range.isEmpty && orUndef ? UNDEF : inRange(range, orUndef);
}

export function isNonNull(state: LatticeValue): boolean {
  return state.kind === 'not' && isNullValue(state.value);
}

/** Whether it is too early to compute anything from it. */
export function isPending({ kind }: LatticeValue): boolean {
  return kind === 'unknown' || kind === 'undef';
}

export function constantOf(state: LatticeValue, type: Type): Constant | undefined {
  if (state.kind === 'constant') return state.value;
  const value = state.kind === 'range' ? state.range.onlyValue : undefined;
  return value === undefined ? undefined : integerOfType(type, value);
}

/** Each use of undef may see a different value, so a range that includes it bounds nothing. */
export function rangeOf(state: LatticeValue, type: Type): IntegerRange {
  if (state.kind === 'constant') return constantRange(state.value);
  if (state.kind === 'range' && (!state.orUndef || state.range.size === 1n)) return state.range;
  const width = scalarWidth(type);
  return state.kind === 'unknown' ? IntegerRange.empty(width) : IntegerRange.full(width);
}

/** The highest lattice value that covers both. It is `old` itself if that does. */
export function meet(old: LatticeValue, added: LatticeValue): LatticeValue {
  if (added.kind === 'unknown' || old.kind === 'overdefined') return old;
  if (old.kind === 'unknown' || added.kind === 'overdefined') return added;
  if (added.kind === 'undef') {
    if (old.kind === 'not') return OVERDEFINED;
    return old.kind === 'range' && !old.orUndef ? { ...old, orUndef: true } : old;
  }
  if (old.kind === 'undef') return meet(added, old);
  if (old.kind === 'not' && added.kind === 'not' && old.value === added.value) return old;
  if (old.kind === 'constant' && added.kind === 'constant' && old.value === added.value) return old;

  const [first, second] = [old, added].map(integersOf);
  if (!first || !second) return OVERDEFINED;
  const range = first.union(second);
  const orUndef = [old, added].some((state) => state.kind === 'range' && state.orUndef);
  const isSame = old.kind === 'range' && old.orUndef === orUndef && range.equals(first);
  return isSame ? old : inRange(range, orUndef);
}

function integersOf(state: LatticeValue): IntegerRange | undefined {
  if (state.kind === 'range') return state.range;
  const isInteger = state.kind === 'constant' && scalarType(state.value.type).kind === 'integer';
  return isInteger ? constantRange(state.value) : undefined;
}

/** What is left of `source` once `source predicate bound` is known to hold. */
export function constrained(
  source: LatticeValue,
  predicate: IntegerPredicate,
  bound: LatticeValue,
  type: Type,
): LatticeValue {
  if (bound.kind === 'unknown') return UNKNOWN;
  if (source.kind === 'range' || bound.kind === 'range') {
    const full = IntegerRange.full(scalarWidth(type));
    const before = source.kind === 'range' ? source.range : full;
    const allowed = bound.kind === 'range' ? IntegerRange.whereSome(predicate, bound.range) : full;
    const after = before.intersect(allowed);
    // One range cannot always hold both facts, and "not 0" tends to be the more useful.
    return inRange(before.inverse().size === 1n && !before.contains(after) ? before : after);
  }
  if (predicate === 'ne' && bound.kind === 'constant') return { kind: 'not', value: bound.value };
  if (predicate !== 'eq' || isEqualAddress(bound)) return source;
  return bound.kind === 'constant' || bound.kind === 'not' ? bound : source;
}

/** A pointer can equal a global's address and yet belong to the object just before the global. */
export function isEqualAddress(bound: LatticeValue): boolean {
  return (
    bound.kind === 'constant' && bound.value.type.kind === 'pointer' && !isNullValue(bound.value)
  );
}

/** Ends the sentence "%x is ...". `name` puts a constant into words. */
export function describeState<Words>(
  state: LatticeValue,
  name: (constant: Constant) => Words,
): string | Words {
  switch (state.kind) {
    case 'range':
      return `${state.range.toString()}${state.orUndef ? ', or undef' : ''}`;
    case 'constant':
      return name(state.value);
    case 'not':
      return isNullValue(state.value) ? 'not null' : 'known to differ from one constant';
    case 'overdefined':
      return 'any value';
    default:
      return state.kind === 'undef' ? 'undef' : 'never computed';
  }
}
