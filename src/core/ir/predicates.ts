/** Relations between the predicates of `icmp` and `fcmp`. */
import { FLOAT_PREDICATES, type FloatPredicate } from '../numeric/float-arithmetic';
import type { IntegerPredicate } from '../numeric/integer';
import type { Compare } from './instruction';

export type Predicate = IntegerPredicate | FloatPredicate;

const INTEGER_INVERSES: Readonly<Record<IntegerPredicate, IntegerPredicate>> = {
  eq: 'ne',
  ne: 'eq',
  ugt: 'ule',
  uge: 'ult',
  ult: 'uge',
  ule: 'ugt',
  sgt: 'sle',
  sge: 'slt',
  slt: 'sge',
  sle: 'sgt',
};

/** The predicate that holds exactly when this one does not. */
export function inverseIntegerPredicate(predicate: IntegerPredicate): IntegerPredicate {
  return INTEGER_INVERSES[predicate];
}

export function inverseFloatPredicate(predicate: FloatPredicate): FloatPredicate {
  return FLOAT_PREDICATES[FLOAT_PREDICATES.length - 1 - FLOAT_PREDICATES.indexOf(predicate)];
}

/** @internal */
export function inversePredicateOf(compare: Compare): Predicate {
  return compare.opcode === 'icmp'
    ? inverseIntegerPredicate(compare.details.predicate)
    : inverseFloatPredicate(compare.details.predicate);
}

const SWAPPED = new Map(
  ['ugt', 'uge', 'sgt', 'sge', 'ogt', 'oge'].flatMap((greater): [string, string][] => {
    const less = greater.replace('g', 'l');
    return [
      [greater, less],
      [less, greater],
    ];
  }),
);

/** The predicate that gives the same answer with the operands exchanged. */
export function swappedPredicate<P extends Predicate>(predicate: P): P {
  return (SWAPPED.get(predicate) ?? predicate) as P;
}

export function isEqualityPredicate(predicate: Predicate): predicate is 'eq' | 'ne' {
  return predicate === 'eq' || predicate === 'ne';
}

export function isSignedPredicate(predicate: IntegerPredicate): boolean {
  return predicate.startsWith('s');
}

export function isTrueWhenEqual(predicate: IntegerPredicate): boolean {
  return predicate === 'eq' || (predicate !== 'ne' && predicate.endsWith('e'));
}
