/** Conditions that look at only some bits of a value, however they are written. */
import { is } from '../../ir/instruction';
import { isEqualityPredicate } from '../../ir/predicates';
import { scalarWidth } from '../../ir/types';
import type { Value } from '../../ir/values';
import { allOnes, isPowerOfTwo, signedMin } from '../../numeric/integer';
import { IntegerRange } from '../../numeric/range';
import { complementedValue, match, uniformInteger } from '../../pattern/match';
import { comparisonOf } from './comparison';

/** `(subject & mask) == expected`, or with `!=`. */
export interface BitTest {
  readonly subject: Value;
  readonly mask: bigint;
  readonly expected: bigint;
  readonly isEqual: boolean;
}

/** `x <s 0` tests the sign bit, `x <u 8` all but the low three, and `trunc x to i1` the lowest. */
export function bitTestOf(condition: Value, looksThroughTrunc = true): BitTest | undefined {
  const inverted = complementedValue(condition);
  const truncated = inverted ?? condition;
  if (is(truncated, 'trunc')) {
    return { subject: truncated.value, mask: 1n, expected: 0n, isEqual: inverted !== undefined };
  }
  const comparison = comparisonOf(condition);
  const bound = comparison && uniformInteger(comparison.right);
  if (!comparison || bound === undefined) return undefined;
  const { predicate, left } = comparison;
  if (isEqualityPredicate(predicate)) {
    const masked = match(left, 'x & C');
    return (
      masked && { subject: masked.x, mask: masked.C, expected: bound, isEqual: predicate === 'eq' }
    );
  }
  // The values that agree in their high bits make an aligned block.
  const region = IntegerRange.where(predicate, bound, scalarWidth(left.type));
  const isBlock = ({ lower, size, width }: IntegerRange): boolean =>
    isPowerOfTwo(size) &&
    lower % size === 0n &&
    (size < signedMin(width) || (size === signedMin(width) && lower === 0n));
  const block = [region, region.inverse()].find(isBlock);
  return (
    block && {
      subject: looksThroughTrunc && is(left, 'trunc') ? left.value : left,
      mask: allOnes(block.width) ^ (block.size - 1n),
      expected: block.lower,
      isEqual: block === region,
    }
  );
}
