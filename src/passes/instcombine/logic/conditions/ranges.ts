/** A comparison with a constant tests for a range, and two ranges may make one. */
import { comparisonOf } from '../../../../core/analysis/values/comparison';
import { integerOfType, integerValue } from '../../../../core/ir/constants';
import { isEqualityPredicate } from '../../../../core/ir/predicates';
import { scalarWidth } from '../../../../core/ir/types';
import type { Value } from '../../../../core/ir/values';
import { isPowerOfTwo, wrap } from '../../../../core/numeric/integer';
import { IntegerRange } from '../../../../core/numeric/range';
import { match } from '../../../../core/pattern/match';
import { why } from '../../../reason';
import { buildRangeTest } from '../../shared/range-test';
import type { Junction, Merged } from './junction';

interface RangeTest {
  readonly subject: Value;
  readonly range: IntegerRange;
}

/** The values for which the condition has this outcome: of its operand, and of what that is made from. */
export function rangeTestsOf(condition: Value, outcome: boolean): RangeTest[] {
  const comparison = comparisonOf(condition, outcome);
  const bound = comparison && integerValue(comparison.right);
  if (!comparison || bound === undefined) return [];
  const { predicate, left } = comparison;
  const width = scalarWidth(left.type);
  const direct = { subject: left, range: IntegerRange.where(predicate, bound, width) };
  const sum = match(left, 'x + C') ?? match(left, 'x |[disjoint] C');
  if (sum) return [direct, { subject: sum.x, range: direct.range.shiftedBy(-sum.C) }];
  const masked = isEqualityPredicate(predicate) && left.hasOneUse && match(left, 'x & C');
  const size = masked ? wrap(-masked.C, width) : 0n;
  if (!masked || !isPowerOfTwo(size) || bound % size !== 0n) return [direct];
  const block = IntegerRange.between(width, bound, bound + size - 1n);
  return [direct, { subject: masked.x, range: predicate === 'eq' ? block : block.inverse() }];
}

/** Nothing if a gap would be left on both sides. */
export function exactUnion(a: IntegerRange, b: IntegerRange): IntegerRange | undefined {
  const union = a.union(b);
  return union.inverse().equals(a.inverse().intersect(b.inverse())) ? union : undefined;
}

export function ranges({ isAnd, left, right }: Junction): Merged | undefined {
  // Each side settles the result on some range, so it is their union that counts.
  const firsts = rangeTestsOf(left, !isAnd);
  for (const second of firsts.length > 0 ? rangeTestsOf(right, !isAnd) : []) {
    const first = firsts.find(({ subject }) => subject === second.subject);
    if (!first) continue;
    const { subject } = first;
    const union = exactUnion(first.range, second.range);
    const bit =
      !union && left.hasOneUse && right.hasOneUse ? differingBit(first.range, second.range) : 0n;
    if (!union && bit === 0n) return undefined;
    const settling = union ?? (first.range.lower & bit ? second : first).range;
    const range = isAnd ? settling.inverse() : settling;
    const but = bit === 0n ? '' : `, but for its bit 0x${bit.toString(16)},`;
    return {
      because: why`together they test whether ${subject}${but} is ${range.toString()}`,
      make(builder) {
        const tested = union
          ? subject
          : builder.binary('and', subject, integerOfType(subject.type, ~bit));
        return buildRangeTest(builder, tested, range);
      },
    };
  }
  return undefined;
}

/** The one bit that tells two ranges of the same size apart, as with `a`–`z` and `A`–`Z`; or 0. */
function differingBit(a: IntegerRange, b: IntegerRange): bigint {
  if (a.size !== b.size || a.intervals().length !== 1 || b.intervals().length !== 1) return 0n;
  const bit = a.lower ^ b.lower;
  return isPowerOfTwo(bit) && ((a.lower + a.size - 1n) ^ (b.lower + b.size - 1n)) === bit
    ? bit
    : 0n;
}
