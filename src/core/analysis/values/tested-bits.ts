/** The bits of a value that a condition shows, once it is known to hold. */
import { isNullValue } from '../../ir/constants';
import { match, uniformInteger } from '../../pattern/match';
import type { Value } from '../../ir/values';
import { isPowerOfTwo } from '../../numeric/integer';
import { KnownBits } from '../../numeric/known-bits';
import { IntegerRange } from '../../numeric/range';
import type { Fact } from './assumptions';
import { comparisonOf, constantRegion } from './comparison';

/** From conditions such as `value <u 8` and `(value & 3) == 0`. */
export function bitsFromFacts(value: Value, facts: readonly Fact[], width: number): KnownBits {
  let bits = new KnownBits(width);
  for (const { condition, holds } of facts) {
    if (condition === value || match(condition, 'trunc(x)', { x: value })) {
      bits = holds ? bits.withOnes(1n) : bits.withZeros(1n);
    }
    const comparison = comparisonOf(condition, holds);
    const region = comparison && constantRegion(comparison);
    if (!region) continue;
    const { predicate, left, right } = comparison;
    const shown = KnownBits.ofRange(region.range);
    if (region.subject === value) bits = bits.both(shown);
    const tested = IntegerRange.where(predicate, uniformInteger(right) ?? 0n, shown.width);
    const whole = KnownBits.ofRange(tested);
    if (left === value) bits = bits.both(whole);
    const [masked, filled] = ['x & y', 'x | y'].map((shape) => match(left, shape, { x: value }));
    const mask = uniformInteger((masked ?? filled)?.y ?? value);
    if (masked) bits = bits.withOnes(whole.one).withZeros(whole.zero & (mask ?? 0n));
    if (filled) bits = bits.withZeros(whole.zero).withOnes(whole.one & ~(mask ?? -1n));
    const isBitTest = masked && predicate === 'ne' && isNullValue(right);
    if (isBitTest && mask !== undefined && isPowerOfTwo(mask)) bits = bits.withOnes(mask);
  }
  return bits;
}
