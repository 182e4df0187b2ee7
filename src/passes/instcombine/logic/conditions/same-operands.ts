/**
 * A predicate is a set of the three outcomes less, equal and greater. Logic on two comparisons of
 * the same operands is the same logic on their sets.
 *
 *   (x <u y) | (x == y)     =>     x <=u y
 */
import { comparisonOf, mirrored } from '../../../../core/analysis/values/comparison';
import { integerOfType } from '../../../../core/ir/constants';
import { isEqualityPredicate } from '../../../../core/ir/predicates';
import type { Value } from '../../../../core/ir/values';
import type { IntegerPredicate } from '../../../../core/numeric/integer';
import { why } from '../../../reason';
import type { Junction, Merged } from './junction';

/** The index has 1 for greater, 2 for equal and 4 for less. */
const RELATIONS = ['never', 'gt', 'eq', 'ge', 'lt', 'ne', 'le', 'always'];

export function sameOperands({ isAnd, left, right }: Junction): Merged | undefined {
  return mergeOutcomes(left, right, (a, b) => (isAnd ? a & b : a | b));
}

export function mergeOutcomes(
  left: Value,
  right: Value,
  operate: (a: number, b: number) => number,
): Merged | undefined {
  const [written, second] = [comparisonOf(left), comparisonOf(right)];
  if (!written || !second) return undefined;
  const first = written.left === second.left ? written : mirrored(written);
  if (first.left !== second.left || first.right !== second.right) return undefined;
  const predicates = [first.predicate, second.predicate];
  const [sign = '', other = sign] = predicates.flatMap((one) =>
    isEqualityPredicate(one) ? [] : one[0],
  );
  if (sign !== other) return undefined;
  const [a, b] = predicates.map((predicate) => RELATIONS.indexOf(predicate.slice(-2)));
  const relation = RELATIONS[operate(a, b)];
  return {
    because: why`both compare ${first.left} with ${first.right}`,
    make(builder) {
      if (relation === 'never' || relation === 'always')
        return integerOfType(left.type, relation === 'always');
      const predicate = relation === 'eq' || relation === 'ne' ? relation : sign + relation;
      return builder.compare(predicate as IntegerPredicate, first.left, first.right);
    },
  };
}
