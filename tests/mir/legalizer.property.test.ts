import fc from 'fast-check';
import { expect, test } from 'vitest';
import { functionLines } from '../../src/mir/syntax/print';
import { verifyMachineFunction } from '../../src/mir/verify';
import { chainOf, type Theme } from './support/chains';
import { evaluate } from './support/evaluate';
import { CPUS, fileOf, functionOf, legalized } from './support/machine';

const RUNS = 200 * Number(process.env.RUNS ?? 1);
const SEED = Number(process.env.SEED ?? 7);

const chainsOf = (theme: Theme) =>
  fc
    .tuple(
      fc.array(fc.noBias(fc.nat(9999)), { minLength: 40, maxLength: 40 }),
      fc.integer({ min: 1, max: 5 }),
    )
    .map(([choices, length]) => chainOf(choices, length, theme));
const THEMES: Theme[] = ['integers', 'lanes', 'memory'];
const chains = fc.oneof(...THEMES.map(chainsOf));
const cpus = fc.constantFrom(...CPUS);
const word = fc.oneof(
  fc.noBias(fc.bigInt(0n, 0xffff_ffffn)),
  fc.constantFrom(0n, 1n, 0x80n, 0x7fffn, 0x8000_0000n, 0xffff_ffffn),
);
const inputs = fc.array(fc.array(word, { minLength: 13, maxLength: 13 }), {
  minLength: 3,
  maxLength: 3,
});

test.each(THEMES)(
  'legalizing %s ends, verifies, and keeps the bits that reach outputs and memory',
  (theme) => {
    let legal = 0;
    const property = fc.property(
      chainsOf(theme),
      cpus,
      fc.boolean(),
      inputs,
      (text, cpu, optimize, runs) => {
        const { fn, failure } = legalized(text, cpu, optimize);
        expect(failure?.kind ?? 'legal').toMatch(/^(legal|unable|not covered)$/);
        expect(verifyMachineFunction(fn, true)).toEqual([]);
        if (!failure) legal++;
        const original = functionOf(text);
        for (const words of runs) {
          const [expected, actual] = [original, fn].map((each) => evaluate(each, words));
          const fixed = ({ outputs, written }: typeof expected) => ({
            outputs: outputs.map(({ value }, index) => value & ~expected.outputs[index].open),
            written: new Map(
              [...written].map(([at, { value }]) => [
                at,
                value & ~(expected.written.get(at)?.open ?? 0n),
              ]),
            ),
          });
          expect(fixed(actual)).toEqual(fixed(expected));
        }
      },
    );
    fc.assert(property, { seed: SEED, numRuns: RUNS, endOnFailure: true });
    // Some chains have no legal form, in llc either. They must stay the exception.
    expect(legal / RUNS).toBeGreaterThan(0.75);
  },
  600_000,
);

test.each([3, 5])('a cast between address space %i and the flat one keeps null null', (space) => {
  const text = fileOf([
    `%0:_(p${space}) = COPY $vgpr0`,
    '%1:_(p0) = G_ADDRSPACE_CAST %0',
    `%2:_(p${space}) = G_ADDRSPACE_CAST %1`,
    'S_NOP 0, implicit %1, implicit %2',
  ]);
  const { fn, steps } = legalized(text, 'gfx900');
  expect(steps.length).toBeGreaterThan(1);
  for (const address of [0n, 0x1234n, 0xffff_ffffn]) {
    expect(evaluate(fn, [address])).toEqual(evaluate(functionOf(text), [address]));
  }
});

test.each([33, 64])('a lane of a vector of %i words is written and read on the stack', (lanes) => {
  const type = `<${lanes} x s32>`;
  const text = fileOf([
    ...['%at', '%from', '%value'].map((name, index) => `${name}:_(s32) = COPY $vgpr${index}`),
    '%p:_(p1) = G_CONSTANT i64 256',
    `%old:_(${type}) = G_LOAD %p :: (load (${type}), align 4, addrspace 1)`,
    `%new:_(${type}) = G_INSERT_VECTOR_ELT %old, %value, %at`,
    '%lane:_(s32) = G_EXTRACT_VECTOR_ELT %new, %from',
    'S_NOP 0, implicit %lane',
  ]);
  const { fn, failure } = legalized(text, 'gfx900');
  expect(failure).toBeUndefined();
  for (const words of [
    [5n, 5n, 77n],
    [5n, 6n, 77n],
    [0n, 32n, 77n],
  ]) {
    expect(evaluate(fn, words).outputs).toEqual(evaluate(functionOf(text), words).outputs);
  }
});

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
  fc.assert(property, { seed: SEED, numRuns: RUNS / 5, endOnFailure: true });
}, 120_000);
