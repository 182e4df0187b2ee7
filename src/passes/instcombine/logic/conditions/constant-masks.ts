/** Two tests of a value under constant masks: one may imply the other, rule it out, or extend it. */
import { integerOfType, nullValue } from '../../../../core/ir/constants';
import { is } from '../../../../core/ir/instruction';
import { haveSameShape, scalarType } from '../../../../core/ir/types';
import type { Value } from '../../../../core/ir/values';
import { allOnes, isPowerOfTwo } from '../../../../core/numeric/integer';
import { dropPoisonAnnotations } from '../../../../core/transform/drop-annotations';
import { why } from '../../../reason';
import type { Combiner } from '../../combiner';
import { isSubset } from '../../shared/demanded-bits/demand';
import { settled, type Junction, type Merged } from './junction';

/** What a test says of the bits under its mask. Of a single bit it says both. */
export interface Claim {
  readonly mask: bigint;
  readonly is: bigint | undefined;
  readonly isNot: bigint | undefined;
  /** Whether it says that the value has a bit outside the mask. */
  readonly isBeyond: boolean;
}

export function mergeConstantMasks(
  junction: Junction,
  subject: Value,
  a: Claim,
  b: Claim,
  cx: Combiner,
): Merged | undefined {
  const results = new Results(junction, subject);
  if (a.isBeyond && b.isBeyond) {
    if (isSubset(b.mask, a.mask)) return results.only('left');
    return isSubset(a.mask, b.mask) ? results.only('right') : undefined;
  }
  if ([a, b].some(({ mask, is, isNot }) => !isSubset((is ?? 0n) | (isNot ?? 0n), mask)))
    return undefined;
  const shared = a.mask & b.mask;
  if (a.is !== undefined && b.is !== undefined) {
    const disagree = ((a.is ^ b.is) & shared) !== 0n;
    return disagree ? results.contradiction() : results.test(a.mask | b.mask, a.is | b.is);
  }
  if (a.isNot !== undefined && b.isNot !== undefined) {
    // To differ under the smaller mask is to differ under the larger.
    if (((a.isNot ^ b.isNot) & shared) !== 0n) return undefined;
    if (shared !== a.mask && shared !== b.mask) return undefined;
    const areAlike = (a.isNot | b.isNot) === 0n || (a.isNot === a.mask && b.isNot === b.mask);
    return areAlike
      ? results.only(shared === a.mask ? 'left' : 'right')
      : results.test(shared, a.isNot & b.isNot, false);
  }
  if (a.isNot === 0n && b.is !== undefined)
    return someSet(a.mask, b.mask, b.is, 'right', results, cx);
  if (b.isNot === 0n && a.is !== undefined)
    return someSet(b.mask, a.mask, a.is, 'left', results, cx);
  return undefined;
}

/** One test says that a bit of `some` is set, and that on `side` that those of `fixed` are `bits`. */
function someSet(
  some: bigint,
  fixed: bigint,
  bits: bigint,
  side: 'left' | 'right',
  results: Results,
  cx: Combiner,
): Merged | undefined {
  if ((some & fixed) === 0n) {
    const isStrict = cx.fn.attributes.fn.has('strictfp');
    return bits === fixed && !isStrict ? results.nanTest(some, fixed) : undefined;
  }
  const open = some & ~fixed;
  if ((some & bits) !== 0n)
    return open === 0n || isSubset(fixed, some) ? results.only(side) : undefined;
  if (open === 0n) return results.contradiction();
  if (isPowerOfTwo(open)) return results.test(some | fixed, open | bits);
  return undefined;
}

class Results {
  constructor(
    private readonly junction: Junction,
    private readonly subject: Value,
  ) {}

  test(mask: bigint, expected: bigint, isEqual = true): Merged {
    const { junction, subject } = this;
    return {
      because: why`together they test the bits ${`0x${mask.toString(16)}`} of ${subject}`,
      make(builder) {
        const masked = builder.binary('and', subject, integerOfType(subject.type, mask));
        return builder.compare(
          junction.isAnd === isEqual ? 'eq' : 'ne',
          masked,
          integerOfType(subject.type, expected),
        );
      },
    };
  }

  contradiction(): Merged {
    const because = why`whatever the bits of ${this.subject} are, one of them settles the result`;
    return { because, make: () => settled(this.junction) };
  }

  only(side: 'left' | 'right'): Merged | undefined {
    const kept = this.junction[side];
    // It now counts even where the first test settled the result, so it must not be poison there.
    const exposed =
      side === 'right' && this.junction.isLogical ? partsOfTest(kept, this.subject) : [];
    if (exposed.some(({ kind }) => kind === 'aggregate')) return undefined;
    return {
      because: why`of the bits of ${this.subject}, the other adds nothing to what ${kept} tests`,
      make() {
        for (const part of exposed) if (part.kind === 'instruction') dropPoisonAnnotations(part);
        return kept;
      },
    };
  }

  /** A float is a NaN if its exponent is all ones, and its fraction is not 0. */
  nanTest(fraction: bigint, exponent: bigint): Merged | undefined {
    const { junction, subject } = this;
    if (!is(subject, 'bitcast') || !haveSameShape(subject.type, subject.value.type))
      return undefined;
    const float = scalarType(subject.value.type);
    if (float.kind !== 'float') return undefined;
    const { width, fractionBits } = float.format;
    const isIEEE = width === 1 + float.format.exponentBits + fractionBits;
    if (
      !isIEEE ||
      fraction !== allOnes(fractionBits) ||
      exponent !== allOnes(width - 1) - fraction
    ) {
      return undefined;
    }
    return {
      because: why`together they test whether ${subject.value} is a NaN`,
      make: (builder) =>
        builder.compare(
          junction.isAnd ? 'uno' : 'ord',
          subject.value,
          nullValue(subject.value.type),
        ),
    };
  }
}

/** The instructions and constants between a test and its subject. */
function partsOfTest(value: Value, subject: Value): Value[] {
  if (value === subject) return [];
  return value.kind === 'instruction'
    ? [value, ...value.operands.flatMap((operand) => partsOfTest(operand, subject))]
    : [value];
}
