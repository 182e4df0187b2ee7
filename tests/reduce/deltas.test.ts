import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Module } from '../../src/core/ir/module';
import { present } from '../../src/core/support/invariant';
import { irDeltas, irLanguage } from '../../src/reduce/ir';
import { PAIRS_DELTA } from '../../src/reduce/protocol';
import { hasLlvm, llvm } from '../support/llvm';
import { filesUnder, moduleOf } from '../support/modules';

const language = irLanguage();
const DELTAS = new Map(language.deltas.map((delta) => [delta.name, delta]));
DELTAS.delete(PAIRS_DELTA);
const MODULES = filesUnder(join(import.meta.dirname, 'modules')).map(({ text }) => moduleOf(text));
const SEED = 20;

/** Applies a delta to the targets that `picks`, repeated, says yes to. */
function applied(name: string, module: Module, picks: boolean[]) {
  const delta = present(DELTAS.get(name), name);
  const chunks = Array.from({ length: delta.count(module) }, (_, at) => ({
    start: at,
    end: at + 1,
  }));
  const chosen = chunks.filter((_, at) => picks[at % picks.length]);
  return delta.applied(module, chosen, language.clone);
}

function readBack(module: Module) {
  expect(language.problemWith(module)).toBeUndefined();
  return moduleOf(language.print(module));
}

const somePicks = fc.array(fc.boolean(), { minLength: 1, maxLength: 12, size: 'max' });
const someSteps = fc.array(fc.tuple(fc.constantFrom(...DELTAS.keys()), somePicks), {
  minLength: 2,
  maxLength: 8,
});

test.each([...DELTAS.keys()])('%s changes something, and gives only valid IR', (delta) => {
  const modules = MODULES.filter((module) => DELTAS.get(delta)?.count(module));
  const before = modules.map((module) => language.print(module));
  const after = modules.map((module) => language.print(readBack(applied(delta, module, [true]))));
  expect(after).not.toEqual(before.map((text) => language.print(moduleOf(text))));
  fc.assert(
    fc.property(somePicks, (picks) => {
      for (const module of modules) readBack(applied(delta, module, picks));
    }),
    { seed: SEED, numRuns: 2 },
  );
  expect(modules.map((module) => language.print(module))).toEqual(before);
});

test('ifuncs finds a resolver behind a long chain of aliases', () => {
  const length = 20_000;
  const chain = Array.from({ length }, (_, at) => `@a${at + 1} = alias ptr (), ptr @a${at}`);
  const module = moduleOf(`
    define ptr @a0() { ret ptr null }
    ${chain.join('\n')}
    @chosen = ifunc void (), ptr @a${length}`);
  expect(DELTAS.get('ifuncs')?.count(module)).toBe(1);
});

test('deltas give only valid IR in any order', () => {
  fc.assert(
    fc.property(fc.constantFrom(...MODULES.keys()), someSteps, (index, steps) => {
      let module = MODULES[index];
      for (const [delta, picks] of steps) module = readBack(applied(delta, module, picks));
      expect(language.read(language.print(module))).toHaveProperty('subject');
    }),
    { seed: SEED, numRuns: 100 },
  );
});

test.skipIf(!hasLlvm)("LLVM's verifier accepts what deltas make", () => {
  fc.assert(
    fc.property(fc.constantFrom(...MODULES.keys()), someSteps, (index, steps) => {
      const result = steps.reduce(
        (module, [d, picks]) => applied(d, module, picks),
        MODULES[index],
      );
      expect(llvm(['opt', '-disable-output'], language.print(result)).stderr).toBe('');
    }),
    { seed: SEED, numRuns: 30 },
  );
});

test.skipIf(!hasLlvm)("there is a delta for each of LLVM's", () => {
  const { stdout, stderr } = llvm(['llvm-reduce', '--print-delta-passes']);
  const theirs = `${stdout}${stderr}`
    .split(/^ M?IR:$/m)[1]
    .trim()
    .split(/\s+/);
  expect(theirs).toContain('basic-blocks');
  expect(irDeltas().map(({ name }) => name)).toEqual(expect.arrayContaining(theirs));
});
