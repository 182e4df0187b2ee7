/** Comparisons as plain data, which can be turned round and negated without editing IR. */
import { Flag } from '../../ir/flags';
import { is } from '../../ir/instruction';
import { inverseIntegerPredicate, swappedPredicate } from '../../ir/predicates';
import type { Value } from '../../ir/values';
import { FLOAT_PREDICATES, type FloatPredicate } from '../../numeric/float-arithmetic';
import type { IntegerPredicate } from '../../numeric/integer';

export interface Comparison {
  readonly predicate: IntegerPredicate;
  readonly left: Value;
  readonly right: Value;
  /** The operands are promised to have one sign, so signed and unsigned order agree. */
  readonly sameSign?: boolean;
}

/** What is true of the operands of an `icmp` when it gives `outcome`. */
export function comparisonOf(value: Value, outcome = true): Comparison | undefined {
  if (!is(value, 'icmp')) return undefined;
  const { left, right, details } = value;
  const comparison = {
    predicate: details.predicate,
    left,
    right,
    sameSign: value.has(Flag.samesign),
  };
  return outcome ? comparison : negated(comparison);
}

export function negated({ predicate, left, right, sameSign }: Comparison): Comparison {
  return { predicate: inverseIntegerPredicate(predicate), left, right, sameSign };
}

/** The same claim with its sides exchanged. */
export function mirrored({ predicate, left, right, sameSign }: Comparison): Comparison {
  return { predicate: swappedPredicate(predicate), left: right, right: left, sameSign };
}

/** The same claim with `value` on the left, if it is on either side. */
export function about(value: Value, comparison: Comparison | undefined): Comparison | undefined {
  if (comparison?.left === value) return comparison;
  return comparison?.right === value ? mirrored(comparison) : undefined;
}

// prettier-ignore
const OTHER_SIGNEDNESS: Readonly<Record<IntegerPredicate, IntegerPredicate>> = {
  eq: 'eq', ult: 'slt', ule: 'sle', ugt: 'sgt', uge: 'sge',
  ne: 'ne', slt: 'ult', sle: 'ule', sgt: 'ugt', sge: 'uge',
};

/** The same order, read with the other signedness. */
export function withOtherSignedness(predicate: IntegerPredicate): IntegerPredicate {
  return OTHER_SIGNEDNESS[predicate];
}

/** The ways in which two values can be ordered: equal, or unsigned order and then signed order. */
const ORDERS: Readonly<Record<IntegerPredicate, readonly string[]>> = {
  eq: ['='],
  ne: ['<<', '<>', '><', '>>'],
  ult: ['<<', '<>'],
  ule: ['<<', '<>', '='],
  ugt: ['><', '>>'],
  uge: ['><', '>>', '='],
  slt: ['<<', '><'],
  sle: ['<<', '><', '='],
  sgt: ['<>', '>>'],
  sge: ['<>', '>>', '='],
};

/** What `x known y` settles about `x asked y`. */
export function predicateImplies(
  known: IntegerPredicate,
  asked: IntegerPredicate,
  sameSign = false,
): boolean | undefined {
  const possible = ORDERS[known].filter((order) => !sameSign || !['<>', '><'].includes(order));
  if (possible.every((order) => ORDERS[asked].includes(order))) return true;
  return possible.some((order) => ORDERS[asked].includes(order)) ? undefined : false;
}

/** How two floats can compare. A predicate's position in the list has a bit for each it accepts. */
export const FloatOrder = { equal: 1, greater: 2, less: 4, unordered: 8 } as const;

/** The answer of an `fcmp`, if it is the same for every {@link FloatOrder} that is `possible`. */
export function floatPredicateGiven(asked: FloatPredicate, possible: number): boolean | undefined {
  const accepted = FLOAT_PREDICATES.indexOf(asked) & possible;
  if (accepted === possible) return true;
  return accepted === 0 ? false : undefined;
}
