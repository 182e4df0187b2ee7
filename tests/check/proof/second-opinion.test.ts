/**
 * The prover against the interpreter. Right targets are mutated, and wherever testing then finds a
 * counterexample, the prover alone must not prove. `RUNS` multiplies the seeds, from `SEED` on.
 */
import { expect, test } from 'vitest';
import type { Pair } from '../../../src/check/judge';
import { prove } from '../../../src/check/proof';
import { testRefinement } from '../../../src/check/testing';
import { cloneModule } from '../../../src/core/ir/clone';
import { Random } from '../../../src/core/support/random';
import { printModule } from '../../../src/core/syntax/print-module';
import { generateModule } from '../../../src/fuzz/generate';
import { mutate } from '../../../src/fuzz/mutate';
import { solveInProcess } from '../../../src/in-process-solver';
import { diagnosticsOf, moduleOf } from '../../support/modules';
import { runPasses } from '../../support/pipelines';
import { pairOf } from '../pairs';
import { BOUNDED, RIGHT } from './examples';
import { claimMore, isShort } from './mutants';

const [RUNS, SEED] = [Number(process.env.RUNS ?? 1), Number(process.env.SEED ?? 0)];
const SEEDS = 120 * RUNS;
const LIMITS = { unroll: 4, budget: 0.25 };

const PIPELINES = [
  'sroa,instcombine',
  'simplifycfg,early-cse',
  'always-inline,function(sroa,gvn)',
  'verify',
];
const EXAMPLES = Object.values({ ...RIGHT, ...BOUNDED });

function rightPair(seed: number, random: Random): Pair | undefined {
  if (seed % 2 === 0) return pairOf(random.pick(EXAMPLES));
  const before = moduleOf(generateModule(seed));
  const after = cloneModule(before);
  runPasses(after, random.pick(PIPELINES));
  const [source, target] = [before, after].map(({ definitions }) =>
    definitions.find(({ name }) => name === 'f'),
  );
  return source && target && { source, target };
}

test('what testing refutes is never proved', { timeout: 120_000 * RUNS }, async () => {
  const counts = { mutants: 0, refuted: 0, 'refuted by the prover too': 0 };
  for (let seed = SEED; seed < SEED + SEEDS; seed++) {
    const random = new Random(seed, 'second opinion');
    const pair = rightPair(seed, random);
    if (!pair) continue;
    if (random.chance(0.35)) claimMore(pair.target, random);
    else mutate(pair.target, random, 1);
    const text = printModule(pair.target.module);
    if (diagnosticsOf(text).some(({ severity }) => severity === 'error')) continue;
    counts.mutants++;
    const tested = testRefinement(pair, { inputs: 200, steps: 200_000 });
    if (tested.kind !== 'counterexample') continue;
    counts.refuted++;
    const verdict = await prove(pair, solveInProcess, LIMITS);
    if (verdict.kind === 'counterexample') counts['refuted by the prover too']++;
    const isCovered = (turns: number) =>
      (['source', 'target'] as const).every((side) =>
        isShort(pair[side], tested.example[side].scenario, turns),
      );
    const isWrong =
      verdict.kind === 'proved' ||
      (verdict.kind === 'bounded' && isCovered(verdict.turns ?? Infinity));
    const story = `seed ${seed}: ${tested.detail}\n${printModule(pair.source.module)}\n${text}`;
    expect.soft(isWrong, story).toBe(false);
  }
  if (RUNS > 1) console.log(counts);
  expect(counts.refuted).toBeGreaterThan(SEEDS / 5);
  expect(counts['refuted by the prover too']).toBeGreaterThan(counts.refuted / 2);
});
