/**
 * Two tests of the same value under two masks are often one test under both masks.
 *
 *   ((x & 1) == 0) & ((x & 4) != 0)     =>     (x & 5) == 4
 *
 * `and` commutes, so it may as well be the mask that is shared: `(x <s 0) & (y <s 0)`.
 */
import { isNeverUndefOrPoison } from '../../../../core/analysis/poison';
import { bitTestOf } from '../../../../core/analysis/values/bit-test';
import { comparisonOf } from '../../../../core/analysis/values/comparison';
import { isKnownPowerOfTwo } from '../../../../core/analysis/values/power-of-two';
import type { Builder } from '../../../../core/ir/builder';
import {
  allOnesValue,
  integerOfType,
  integerValue,
  isAllOnes,
  nullValue,
} from '../../../../core/ir/constants';
import { is } from '../../../../core/ir/instruction';
import { isEqualityPredicate } from '../../../../core/ir/predicates';
import { scalarType } from '../../../../core/ir/types';
import type { Value } from '../../../../core/ir/values';
import { isPowerOfTwo } from '../../../../core/numeric/integer';
import { why } from '../../../reason';
import type { Combiner } from '../../combiner';
import { mergeConstantMasks } from './constant-masks';
import type { Junction, Merged } from './junction';

/** `(subject & mask) == expected`, or with `!=`. */
interface MaskedTest {
  readonly subject: Value;
  readonly mask: Value;
  readonly expected: Value;
  readonly isEqual: boolean;
}

/** The ways to read a condition, or with `outcome` false its inverse. */
function readingsOf(condition: Value, outcome: boolean): MaskedTest[] {
  const eitherAsMask = (x: Value, y: Value, expected: Value, isEqual: boolean): MaskedTest[] => [
    { subject: x, mask: y, expected, isEqual },
    { subject: y, mask: x, expected, isEqual },
  ];
  const comparison = comparisonOf(condition, outcome);
  if (comparison && isEqualityPredicate(comparison.predicate)) {
    const { predicate, left, right } = comparison;
    if (scalarType(left.type).kind !== 'integer') return [];
    return [
      [left, right],
      [right, left],
    ].flatMap(([side, expected]) => {
      const [x, y] = is(side, 'and') ? side.operands : [side, allOnesValue(side.type)];
      return eitherAsMask(x, y, expected, predicate === 'eq');
    });
  }
  const test = bitTestOf(condition);
  if (!test) return [];
  const [mask, expected] = [test.mask, test.expected].map((bits) =>
    integerOfType(test.subject.type, bits),
  );
  return eitherAsMask(test.subject, mask, expected, test.isEqual === outcome);
}

/** What the test says that the masked value is, or is not. One bit that is not set is clear. */
function claimsOf({ subject, mask, expected, isEqual }: MaskedTest, equal: boolean): Value[] {
  if (isEqual === equal) return [expected];
  const zero = nullValue(mask.type);
  return [subject, mask].flatMap((bit) => {
    if (!isPowerOfTwo(integerValue(bit) ?? 0n)) return [];
    return expected === zero ? bit : expected === bit ? zero : [];
  });
}

export function maskedTests(junction: Junction, cx: Combiner): Merged | undefined {
  const firsts = readingsOf(junction.left, junction.isAnd);
  for (const second of firsts.length > 0 ? readingsOf(junction.right, junction.isAnd) : []) {
    const first = firsts.find(({ subject }) => subject === second.subject);
    if (first && !isAllOnes(first.subject)) return mergeTests(junction, first, second, cx);
  }
  return undefined;
}

function mergeTests(
  junction: Junction,
  first: MaskedTest,
  second: MaskedTest,
  cx: Combiner,
): Merged | undefined {
  const { isAnd, isLogical } = junction;
  const { subject } = first;
  const zero = nullValue(subject.type);
  const bothClaim = (equal: boolean, expected: (test: MaskedTest) => Value): boolean =>
    [first, second].every((test) => claimsOf(test, equal).includes(expected(test)));
  const merged = (opcode: 'and' | 'or', expected?: Value, freezes = false): Merged => ({
    because: why`both test bits of ${subject}, and one mask can do for ${first.mask} and ${second.mask}`,
    make(builder: Builder): Value {
      const mask = builder.binary(
        opcode,
        first.mask,
        freezes ? builder.freeze(second.mask) : second.mask,
      );
      return builder.compare(
        isAnd ? 'eq' : 'ne',
        builder.binary('and', subject, mask),
        expected ?? mask,
      );
    },
  });

  const union = bothClaim(true, () => zero)
    ? merged('or', zero)
    : bothClaim(true, ({ mask }) => mask)
      ? merged('or')
      : bothClaim(true, () => subject) && merged('and', subject);
  if (union) return !isLogical || isNeverUndefOrPoison(second.mask) ? union : undefined;

  const [a, b] = [first, second].map((test) => {
    const mask = integerValue(test.mask);
    const [is, isNot] = [true, false].map((equal) => claimsOf(test, equal).map(integerValue).at(0));
    return mask === undefined
      ? undefined
      : { mask, is, isNot, isBeyond: claimsOf(test, false).includes(subject) };
  });
  if (a && b) return mergeConstantMasks(junction, subject, a, b, cx);
  const areLoneBits =
    bothClaim(false, () => zero) &&
    [first, second].every(({ mask }) => isKnownPowerOfTwo(mask, cx.query));
  return areLoneBits ? merged('or', undefined, isLogical) : undefined;
}
