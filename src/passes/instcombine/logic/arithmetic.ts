/** Logic that does the work of arithmetic, or whose operands are sums and products. */
import { bitTestOf } from '../../../core/analysis/values/bit-test';
import type { Builder } from '../../../core/ir/builder';
import { integerOfType, integerValue } from '../../../core/ir/constants';
import { Flag } from '../../../core/ir/flags';
import { is } from '../../../core/ir/instruction';
import type { Value } from '../../../core/ir/values';
import { isPowerOfTwo } from '../../../core/numeric/integer';
import { match } from '../../../core/pattern/match';
import { buildFormula } from '../../../core/rules/formula';
import { why } from '../../reason';
import { combine, needing, rules, type Combines } from '../combine';

/** Adding or subtracting a lone bit flips it. */
export const MASK_OF_SUM = rules(`
  {x + y} & y = ~x & y        if y is a power of two or zero
  {x - y} & y = ~x & y        if y is a power of two or zero
`);

/** `(subject & mask) * factor` */
interface ScaledBits {
  readonly subject: Value;
  readonly mask: bigint;
  readonly factor: bigint;
  readonly flags: number;
}

/** For one bit, the product may be written as a choice between it and 0. */
function scaledBitsOf(value: Value): ScaledBits | undefined {
  if (is(value, 'mul')) {
    const parts = match(value, '(x & C) * D');
    return parts && { subject: parts.x, mask: parts.C, factor: parts.D, flags: value.flags };
  }
  if (!is(value, 'select')) return undefined;
  const test = bitTestOf(value.condition);
  if (test?.subject.type !== value.type || !isPowerOfTwo(test.mask) || test.expected !== 0n)
    return undefined;
  const { subject, mask, isEqual } = test;
  const [ifClear, ifSet] = (isEqual ? [1, 2] : [2, 1]).map((at) => integerValue(value.operand(at)));
  if (ifClear !== 0n || !ifSet || ifSet % mask !== 0n) return undefined;
  return { subject, mask, factor: ifSet / mask, flags: 0 };
}

/** `((x & 3) * 72) + ((x & 4) * 72) = (x & 7) * 72` */
function sumOfScaledBits(left: Value, right: Value): ((builder: Builder) => Value) | undefined {
  const a = scaledBitsOf(left);
  const b = a && scaledBitsOf(right);
  if (!b || a.subject !== b.subject || a.factor !== b.factor || (a.mask & b.mask) !== 0n)
    return undefined;
  return (builder) => {
    const bits = buildFormula(builder, 'x & C', { x: a.subject, C: a.mask | b.mask });
    return builder.binary(
      'mul',
      bits,
      integerOfType(bits.type, a.factor),
      '',
      a.flags & b.flags & Flag.nuw,
    );
  };
}

function disjointTerms(value: Value): Value[] {
  return is(value, 'or') && value.has(Flag.disjoint) ? value.operands : [];
}

const SCALED_BITS = combine(['or'], (inst, cx) => {
  const [left, right] = disjointTerms(inst);
  if (!left) return false;
  // The two may have a third term between them.
  const groupings = [[left, right]];
  for (const [single, sum] of [
    [left, right],
    [right, left],
  ]) {
    const [first, second] = sum.hasOneUse ? disjointTerms(sum) : [];
    if (first) groupings.push([single, first, second], [single, second, first]);
  }
  for (const [a, b, rest] of groupings) {
    const make = sumOfScaledBits(a, b);
    if (!make) continue;
    return cx.replace(
      inst,
      why`${a} and ${b} multiply different bits of one value alike, so one product will do`,
      (builder) =>
        rest ? builder.binary('or', make(builder), rest, '', Flag.disjoint) : make(builder),
    );
  }
  return false;
});

/** An `or` of values that have no bit in common is their sum. */
export const DISJOINT_SUMS: Combines = [
  needing(['mul', 'select'], SCALED_BITS),
  rules(`
    {x * y} |[disjoint] x = x * (y + 1)

    {ctpop(x)} |[disjoint] K = (K + width(x)) - ctpop(inverted(x))    if x is cheaper inverted

    // One of the two is 0.
    {(x <s 0) ? -x : 0} | smax(x, 0) = abs(x, false)
    {(x >s 0) ? 0 : -x} | smax(x, 0) = abs(x, false)
  `),
];
