/**
 * Two values that are equal in two adjacent fields are equal in the field that spans both.
 *
 *   (trunc(x) == trunc(y)) & (trunc(x >>u 8) == trunc(y >>u 8))     =>     one comparison of 16 bits
 */
import { comparisonOf } from '../../../../core/analysis/values/comparison';
import type { Builder } from '../../../../core/ir/builder';
import { integerOfType } from '../../../../core/ir/constants';
import { is } from '../../../../core/ir/instruction';
import { integerType, scalarWidth, withScalarType } from '../../../../core/ir/types';
import type { Value } from '../../../../core/ir/values';
import { bitLength, isPowerOfTwo } from '../../../../core/numeric/integer';
import { match } from '../../../../core/pattern/match';
import { why } from '../../../reason';
import type { Junction, Merged } from './junction';

interface Field {
  readonly whole: Value;
  readonly start: number;
  readonly width: number;
}

function fieldOf(value: Value): Field | undefined {
  if (!is(value, 'trunc') || !value.hasOneUse) return undefined;
  const width = scalarWidth(value.type);
  const shift = value.value.hasOneUse ? match(value.value, 'x >>u C') : undefined;
  const isWithin = shift && shift.C <= scalarWidth(shift.x.type) - width;
  return isWithin
    ? { whole: shift.x, start: Number(shift.C), width }
    : { whole: value.value, start: 0, width };
}

/** The two fields that are equal exactly if the condition has this outcome. */
function equalFields(condition: Value, outcome: boolean): Field[] | undefined {
  const lowest = match(condition, outcome ? '~trunc(x ^ y)' : 'trunc(x ^ y)');
  if (lowest) return [lowest.x, lowest.y].map((whole) => ({ whole, start: 0, width: 1 }));
  const highest = match(condition, outcome ? '(x ^ y) <u C' : '(x ^ y) >u C');
  if (highest) {
    const limit = outcome ? highest.C : highest.C + 1n;
    const start = bitLength(limit) - 1;
    const width = scalarWidth(highest.x.type) - start;
    return isPowerOfTwo(limit)
      ? [highest.x, highest.y].map((whole) => ({ whole, start, width }))
      : undefined;
  }
  const comparison = comparisonOf(condition, outcome);
  const first = comparison?.predicate === 'eq' ? fieldOf(comparison.left) : undefined;
  const second = first && comparison && fieldOf(comparison.right);
  return second && [first, second];
}

function spanning(low: Field, high: Field): Field | undefined {
  const isAdjacent = low.whole === high.whole && low.start + low.width === high.start;
  return isAdjacent ? { ...low, width: low.width + high.width } : undefined;
}

function extract(builder: Builder, { whole, start, width }: Field): Value {
  const shifted =
    start === 0 ? whole : builder.binary('lshr', whole, integerOfType(whole.type, start));
  return builder.cast('trunc', shifted, withScalarType(whole.type, integerType(width)));
}

export function adjacentParts({ isAnd, left, right }: Junction): Merged | undefined {
  const first = left.hasOneUse && right.hasOneUse ? equalFields(left, isAnd) : undefined;
  const written = first && equalFields(right, isAnd);
  if (!written) return undefined;
  const second =
    written[0].whole === first[0].whole && written[1].whole === first[1].whole
      ? written
      : written.toReversed();
  for (const [low, high] of [
    [first, second],
    [second, first],
  ]) {
    const [x, y] = [spanning(low[0], high[0]), spanning(low[1], high[1])];
    if (!x || !y) continue;
    return {
      because: why`they compare adjacent fields of ${x.whole} and ${y.whole}`,
      make: (builder) =>
        builder.compare(isAnd ? 'eq' : 'ne', extract(builder, x), extract(builder, y)),
    };
  }
  return undefined;
}
