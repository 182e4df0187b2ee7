import fc from 'fast-check';
import { expect, test } from 'vitest';
import { impliedCondition } from '../../../src/core/analysis/values/implied';
import { knownBits } from '../../../src/core/analysis/values/known-bits';
import { areKnownDifferent, isKnownNonZero } from '../../../src/core/analysis/values/non-zero';
import { isKnownPowerOfTwo } from '../../../src/core/analysis/values/power-of-two';
import { queryAt } from '../../../src/core/analysis/values/query';
import { signBitCount } from '../../../src/core/analysis/values/sign-bits';
import { valueRange } from '../../../src/core/analysis/values/value-range';
import { I1, scalarWidth } from '../../../src/core/ir/types';
import { KnownBits } from '../../../src/core/numeric/known-bits';
import { moduleOf } from '../../support/modules';
import { allInputs, evaluate, seeded, smallFunctions } from '../../support/small-integers';

function runsOf(text: string) {
  const [fn] = moduleOf(text).definitions;
  const runs = allInputs(fn).flatMap((inputs) => evaluate(fn, inputs) ?? []);
  return { runs, values: fn.instructions.slice(0, -1), query: queryAt(fn.entry.terminator) };
}

test('what is said of one value is true on every input', () => {
  let informative = 0;
  fc.assert(
    fc.property(smallFunctions(), (text) => {
      const { runs, values, query } = runsOf(text);
      for (const value of values) {
        const seen = [...new Set(runs.map((of) => of(value)))]
          .filter((outcome) => outcome !== 'poison')
          .map(BigInt);
        const [bits, range, signBits] = [
          knownBits(value, query),
          valueRange(value, query),
          signBitCount(value, query),
        ];
        const claims = {
          bits: seen.every((x) => bits.admits(x)),
          range: seen.every((x) => range.has(x)),
          signBits: seen.every(
            (x) => KnownBits.constant(scalarWidth(value.type), x).signBits >= signBits,
          ),
          nonZero: !isKnownNonZero(value, query) || !seen.includes(0n),
          power:
            !isKnownPowerOfTwo(value, query) || seen.every((x) => [1n, 2n, 4n, 8n].includes(x)),
          powerOrZero:
            !isKnownPowerOfTwo(value, query, true) || seen.every((x) => (x & (x - 1n)) === 0n),
        };
        expect(
          Object.entries(claims).filter(([, holds]) => !holds),
          `%${value.name}`,
        ).toEqual([]);
        if (!bits.isUnknown) informative++;
      }
    }),
    seeded(400),
  );
  expect(informative).toBeGreaterThan(200);
});

test('what is said of two values is true on every input', () => {
  let implications = 0;
  fc.assert(
    fc.property(smallFunctions(), (text) => {
      const { runs, values, query } = runsOf(text);
      for (const a of values) {
        for (const b of values.filter((other) => other !== a && other.type === a.type)) {
          const defined = runs.filter((of) => of(a) !== 'poison' && of(b) !== 'poison');
          const isEverEqual = defined.some((of) => of(a) === of(b));
          expect(areKnownDifferent(a, b, query) && isEverEqual, `%${a.name} != %${b.name}`).toBe(
            false,
          );
          for (const holds of a.type === I1 ? [true, false] : []) {
            const implied = impliedCondition(a, holds, b);
            if (implied === undefined) continue;
            implications++;
            const isRefuted = defined.some(
              (of) => of(a) === Number(holds) && of(b) !== Number(implied),
            );
            expect(isRefuted, `%${a.name} = ${holds} makes %${b.name} ${implied}`).toBe(false);
          }
        }
      }
    }),
    seeded(400),
  );
  expect(implications).toBeGreaterThan(50);
});
