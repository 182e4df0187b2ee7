import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  compareIntegers,
  computeInteger,
  INTEGER_PREDICATES,
  toSigned,
  wrap,
  type IntegerOperation,
} from '../../../src/core/numeric/integer';
import { KnownBits } from '../../../src/core/numeric/known-bits';
import { computeKnownBits } from '../../../src/core/numeric/known-bits-arithmetic';
import { IntegerRange } from '../../../src/core/numeric/range';
import { computeRange, resizeRange, type NoWrap } from '../../../src/core/numeric/range-arithmetic';
import {
  intrinsicRange,
  RANGED_INTRINSICS,
} from '../../../src/core/analysis/values/intrinsic-range';
import { INTEGER_FUNCTIONS } from '../../../src/core/numeric/integer-intrinsics';
import { seeded } from '../../support/small-integers';

const OPERATIONS = 'add sub mul udiv sdiv urem srem shl lshr ashr and or xor'.split(
  ' ',
) as IntegerOperation[];

const valuesOf = (width: number) => Array.from({ length: 2 ** width }, (_, value) => BigInt(value));
const members = (range: IntegerRange) => valuesOf(range.width).filter((value) => range.has(value));
const number = fc.noBias(fc.bigInt(0n, 31n));
const width = fc.noBias(fc.integer({ min: 1, max: 5 }));
const noWrap = fc.record({ signed: fc.boolean(), unsigned: fc.boolean() });
const rangePairs = fc
  .tuple(width, number, number, number, number)
  .map(([bits, a, b, c, d]) => [
    IntegerRange.between(bits, a, a + (b % 2n ** BigInt(bits)) - 1n + (b % 2n)),
    IntegerRange.between(bits, c, c + (d % 2n ** BigInt(bits)) / (1n + (d % 3n))),
  ]);
const bitPairs = fc
  .tuple(width, number, number, number, number)
  .map(([bits, a, b, c, d]) => [
    new KnownBits(bits, wrap(a & ~b, bits), wrap(a & b, bits)),
    new KnownBits(bits, wrap(c & ~d, bits), wrap(c & d, bits)),
  ]);

/** Every result that is neither poison nor undefined. */
function results(
  operation: IntegerOperation,
  left: bigint[],
  right: bigint[],
  bits: number,
  promises: NoWrap,
) {
  const keeps = (a: bigint, b: bigint, result: bigint, read: (value: bigint) => bigint) => {
    const exact = {
      add: read(a) + read(b),
      sub: read(a) - read(b),
      mul: read(a) * read(b),
      shl: read(a) << b,
    };
    return (exact[operation as 'add'] ?? read(result)) === read(result);
  };
  return left.flatMap((a) =>
    right.flatMap((b) => {
      const result = computeInteger(operation, a, b, bits);
      if (result === undefined || (promises.unsigned && !keeps(a, b, result, (value) => value)))
        return [];
      return promises.signed && !keeps(a, b, result, (value) => toSigned(value, bits))
        ? []
        : result;
    }),
  );
}

/** The size of the shortest arc that holds all the values. */
function shortestArc(values: bigint[], bits: number) {
  if (values.length === 0) return 0;
  return Math.min(
    ...values.map(
      (start) => Math.max(...values.map((value) => Number(wrap(value - start, bits)))) + 1,
    ),
  );
}

describe('ranges, against their members one by one', () => {
  test('a union or an intersection is the shortest arc that will do', () => {
    fc.assert(
      fc.property(rangePairs, ([a, b]) => {
        const either = [...members(a), ...members(b)];
        const both = members(a).filter((value) => b.has(value));
        for (const [range, values] of [
          [a.union(b), either],
          [a.intersect(b), both],
        ] as const) {
          expect(values.filter((value) => !range.has(value))).toEqual([]);
          expect(Number(range.size)).toBe(shortestArc(values, a.width));
        }
        expect(a.contains(b)).toBe(both.length === members(b).length);
        expect(members(a.inverse())).toEqual(valuesOf(a.width).filter((value) => !a.has(value)));
      }),
      seeded(400),
    );
  });

  test.each(INTEGER_PREDICATES)('the region and the answer of %s are exact', (predicate) => {
    fc.assert(
      fc.property(rangePairs, ([a, b]) => {
        const holds = (x: bigint, y: bigint) => compareIntegers(predicate, x, y, a.width);
        const region = valuesOf(a.width).filter((x) => members(b).some((y) => holds(x, y)));
        expect(members(IntegerRange.whereSome(predicate, b))).toEqual(region);
        const answers = new Set(members(a).flatMap((x) => members(b).map((y) => holds(x, y))));
        expect(a.compare(predicate, b)).toBe(answers.size === 2 ? undefined : !answers.has(false));
      }),
      seeded(60),
    );
  });

  test.each(OPERATIONS)('%s loses no result', (operation) => {
    fc.assert(
      fc.property(rangePairs, noWrap, ([a, b], promises) => {
        const range = computeRange(operation, a, b, promises);
        expect(
          results(operation, members(a), members(b), a.width, promises).filter(
            (value) => !range.has(value),
          ),
        ).toEqual([]);
      }),
      seeded(300),
    );
  });

  test.each([...RANGED_INTRINSICS.keys()])('%s loses no result', (name) => {
    fc.assert(
      fc.property(rangePairs, ([a, other]) => {
        const b = /^(abs|ct)/.test(name) ? IntegerRange.single(1, other.lower) : other;
        const range = intrinsicRange(name, [a, b], a.width);
        const all = members(a).flatMap((x) =>
          members(b).flatMap((y) => INTEGER_FUNCTIONS.get(name)?.([x, y], a.width) ?? []),
        );
        expect(all.filter((value) => !range.has(value))).toEqual([]);
      }),
      seeded(150),
    );
  });

  test('casts lose no result', () => {
    fc.assert(
      fc.property(rangePairs, ([a]) => {
        const lost = members(a).filter(
          (value) =>
            !resizeRange('zext', a, 7).has(value) ||
            !resizeRange('sext', a, 7).has(toSigned(value, a.width)) ||
            !resizeRange('trunc', a, Math.ceil(a.width / 2)).has(value),
        );
        expect(lost).toEqual([]);
      }),
      seeded(200),
    );
  });

  test('a range reads as a teacher would say it', () => {
    const words = (low: bigint, high: bigint) => IntegerRange.between(8, low, high).toString();
    expect([words(-2n, 1n), words(100n, 200n), words(1n, 255n), words(7n, 7n)]).toEqual([
      'from -2 to 1',
      'from 100 to 200',
      'anything but 0',
      '7',
    ]);
  });
});

describe('known bits, against every value that has them', () => {
  const admitted = (bits: KnownBits) => valuesOf(bits.width).filter((value) => bits.admits(value));

  test.each(OPERATIONS)('%s claims no wrong bit', (operation) => {
    fc.assert(
      fc.property(bitPairs, noWrap, ([a, b], promises) => {
        const bits = computeKnownBits(operation, a, b, promises);
        expect(
          results(operation, admitted(a), admitted(b), a.width, promises).filter(
            (value) => !bits.admits(value),
          ),
        ).toEqual([]);
      }),
      seeded(300),
    );
  });

  test.each(['add', 'sub', 'and', 'or', 'xor'] as const)('%s misses no bit', (operation) => {
    fc.assert(
      fc.property(bitPairs, ([a, b]) => {
        const each = results(operation, admitted(a), admitted(b), a.width, {}).map((value) =>
          KnownBits.constant(a.width, value),
        );
        expect(computeKnownBits(operation, a, b)).toEqual(each.reduce((x, y) => x.either(y)));
      }),
      seeded(100),
    );
  });
});
