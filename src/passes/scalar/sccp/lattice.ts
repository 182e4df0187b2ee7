/**
 * What is believed about a value. A belief starts at the top and only ever moves down, which is why
 * the search ends.
 *
 *               unknown                no way to compute it has been found yet
 *                undef
 *   constant    range    not           a range of integers may still widen
 *               varying                it may be anything
 */
import { constantRange } from '../../../core/analysis/values/value-range';
import {
  integerOfType,
  isNullValue,
  isUndefOrPoison,
  nullValue,
  type Constant,
} from '../../../core/ir/constants';
import { scalarType, scalarWidth, type Type } from '../../../core/ir/types';
import type { IntegerPredicate } from '../../../core/numeric/integer';
import { IntegerRange } from '../../../core/numeric/range';

export type Belief =
  | { readonly kind: 'unknown' | 'undef' | 'varying' }
  // An integer constant is held as a range of one value.
  | { readonly kind: 'constant'; readonly value: Constant }
  // A pointer that is anything but this one, which is most often null.
  | { readonly kind: 'not'; readonly value: Constant }
  | { readonly kind: 'range'; readonly range: IntegerRange; readonly orUndef: boolean };

export const UNKNOWN: Belief = { kind: 'unknown' };
export const VARYING: Belief = { kind: 'varying' };
const UNDEF: Belief = { kind: 'undef' };

export function inRange(range: IntegerRange, orUndef = false): Belief {
  if (range.isEmpty) return UNKNOWN;
  return range.isFull ? VARYING : { kind: 'range', range, orUndef };
}

export function exactly(value: Constant): Belief {
  if (isUndefOrPoison(value)) return UNDEF;
  return value.kind === 'int' ? inRange(constantRange(value)) : { kind: 'constant', value };
}

export function nonNull(type: Type): Belief {
  return { kind: 'not', value: nullValue(type) };
}

export function isNonNull(belief: Belief): boolean {
  return belief.kind === 'not' && isNullValue(belief.value);
}

/** Whether it is too early to compute anything from it. */
export function isPending({ kind }: Belief): boolean {
  return kind === 'unknown' || kind === 'undef';
}

export function constantOf(belief: Belief, type: Type): Constant | undefined {
  if (belief.kind === 'constant') return belief.value;
  const value = belief.kind === 'range' ? belief.range.onlyValue : undefined;
  return value === undefined ? undefined : integerOfType(type, value);
}

/** Each use of undef may see a different value, so a range that includes it bounds nothing. */
export function rangeOf(belief: Belief, type: Type): IntegerRange {
  if (belief.kind === 'constant') return constantRange(belief.value);
  if (belief.kind === 'range' && (!belief.orUndef || belief.range.size === 1n)) return belief.range;
  const width = scalarWidth(type);
  return belief.kind === 'unknown' ? IntegerRange.empty(width) : IntegerRange.full(width);
}

/** The highest belief that covers both. It is `old` itself if that does. */
export function meet(old: Belief, added: Belief): Belief {
  if (added.kind === 'unknown' || old.kind === 'varying') return old;
  if (old.kind === 'unknown' || added.kind === 'varying') return added;
  if (added.kind === 'undef') {
    if (old.kind === 'not') return VARYING;
    return old.kind === 'range' && !old.orUndef ? { ...old, orUndef: true } : old;
  }
  if (old.kind === 'undef') return meet(added, old);
  if (old.kind === 'not' && added.kind === 'not' && old.value === added.value) return old;
  if (old.kind === 'constant' && added.kind === 'constant' && old.value === added.value) return old;

  const [first, second] = [old, added].map(integersOf);
  if (!first || !second) return VARYING;
  const range = first.union(second);
  const orUndef = [old, added].some((belief) => belief.kind === 'range' && belief.orUndef);
  const isSame = old.kind === 'range' && old.orUndef === orUndef && range.equals(first);
  return isSame ? old : inRange(range, orUndef);
}

function integersOf(belief: Belief): IntegerRange | undefined {
  if (belief.kind === 'range') return belief.range;
  const isInteger = belief.kind === 'constant' && scalarType(belief.value.type).kind === 'integer';
  return isInteger ? constantRange(belief.value) : undefined;
}

/** What is left of the belief `source` once `source predicate bound` is known to hold. */
export function narrowed(
  source: Belief,
  predicate: IntegerPredicate,
  bound: Belief,
  type: Type,
): Belief {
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
export function isEqualAddress(bound: Belief): boolean {
  return (
    bound.kind === 'constant' && bound.value.type.kind === 'pointer' && !isNullValue(bound.value)
  );
}
