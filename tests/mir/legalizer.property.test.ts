import fc from 'fast-check';
import { expect, test } from 'vitest';
import { functionLines } from '../../src/mir/syntax/print';
import { verifyMachineFunction } from '../../src/mir/verify';
import { chainOf } from './support/chains';
import { evaluate } from './support/evaluate';
import { functionOf, legalized } from './support/machine';

const RUNS = 300;

const chains = fc
  .tuple(
    fc.array(fc.noBias(fc.nat(9999)), { minLength: 40, maxLength: 40 }),
    fc.integer({ min: 1, max: 5 }),
  )
  .map(([choices, length]) => chainOf(choices, length));
const cpus = fc.constantFrom('tahiti', 'hawaii', 'fiji', 'gfx900', 'gfx1010');
const word = fc.oneof(
  fc.noBias(fc.bigInt(0n, 0xffff_ffffn)),
  fc.constantFrom(0n, 1n, 0x80n, 0x7fffn, 0x8000_0000n, 0xffff_ffffn),
);
const inputs = fc.array(fc.array(word, { minLength: 13, maxLength: 13 }), {
  minLength: 3,
  maxLength: 3,
});

test('legalizing ends, verifies, and keeps the bits that reach the outputs', () => {
  let legal = 0;
  const property = fc.property(chains, cpus, fc.boolean(), inputs, (text, cpu, optimize, runs) => {
    const { fn, failure } = legalized(text, cpu, optimize);
    expect(failure?.kind ?? 'legal').toMatch(/^(legal|unable|not covered)$/);
    expect(verifyMachineFunction(fn, true)).toEqual([]);
    if (!failure) legal++;
    const original = functionOf(text);
    for (const words of runs) {
      const expected = evaluate(original, words);
      const actual = evaluate(fn, words).map(({ value }, index) => value & ~expected[index].open);
      expect(actual).toEqual(expected.map(({ value, open }) => value & ~open));
    }
  });
  fc.assert(property, { seed: 7, numRuns: RUNS, endOnFailure: true });
  // Some chains have no legal form, in llc either. They must stay the exception.
  expect(legal / RUNS).toBeGreaterThan(0.8);
}, 120_000);

test('a replay stops at a valid function, and each step edits just the lines that it lists', () => {
  const property = fc.property(chains, cpus, fc.nat(), (text, cpu, choice) => {
    const { steps } = legalized(text, cpu);
    fc.pre(steps.length > 0);
    const index = choice % steps.length;
    const [before, after] = [index, index + 1].map((count) => {
      const { fn } = legalized(text, cpu, true, count);
      expect(verifyMachineFunction(fn, true)).toEqual([]);
      return new Map(functionLines(fn).map(({ id, text: line }) => [id, line]));
    });
    const changed = [...before.keys(), ...after.keys()].filter(
      (id) => before.get(id) !== after.get(id),
    );
    expect(changed).not.toEqual([]);
    expect(steps[index].edits.map(({ id }) => id)).toEqual(expect.arrayContaining(changed));
  });
  fc.assert(property, { seed: 7, numRuns: RUNS / 10, endOnFailure: true });
}, 120_000);
