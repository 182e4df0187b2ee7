/** Tests whether a value is in a range, with one comparison. */
import type { Builder } from '../../../core/ir/builder';
import { integerOfType } from '../../../core/ir/constants';
import { I1, withScalarType } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { signedMin, type IntegerPredicate } from '../../../core/numeric/integer';
import type { IntegerRange } from '../../../core/numeric/range';

/** `x predicate bound`, if that alone tests for the range: it is one value, or has an end of the type. */
export function directTestFor(range: IntegerRange): [IntegerPredicate, bound: bigint] | undefined {
  const { lower, upper, size, width } = range;
  if (size === 1n) return ['eq', lower];
  if (range.inverse().size === 1n) return ['ne', upper];
  if (lower === 0n || lower === signedMin(width)) return [lower === 0n ? 'ult' : 'slt', upper];
  if (upper === 0n || upper === signedMin(width)) return [upper === 0n ? 'ugt' : 'sgt', lower - 1n];
  return undefined;
}

/** Any other range is first moved to start at 0. */
export function buildRangeTest(builder: Builder, x: Value, range: IntegerRange): Value {
  const constant = (value: bigint): Value => integerOfType(x.type, value);
  if (range.isEmpty || range.isFull) return integerOfType(withScalarType(x.type, I1), range.isFull);
  const direct = directTestFor(range);
  if (direct) return builder.compare(direct[0], x, constant(direct[1]));
  return builder.compare(
    'ult',
    builder.binary('add', x, constant(-range.lower)),
    constant(range.size),
  );
}
