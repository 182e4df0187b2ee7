/**
 * The prover against the interpreter. Right targets are mutated, and wherever testing then finds a
 * counterexample, the prover alone must not prove. `RUNS` multiplies the seeds, from `SEED` on.
 */
import { expect, test } from 'vitest';
import type { Pair } from '../../../src/check/judge';
import { prove } from '../../../src/check/proof';
import { testRefinement } from '../../../src/check/testing';
import { cloneModule } from '../../../src/core/ir/clone';
import { setDetails, setFlags, setFunctionAttributes } from '../../../src/core/ir/edit';
import { Flag } from '../../../src/core/ir/flags';
import type { IRFunction } from '../../../src/core/ir/function';
import { isCallLike } from '../../../src/core/ir/instruction';
import type { AttributeList } from '../../../src/core/ir/attributes';
import { Random } from '../../../src/core/support/random';
import { parseAttributeList } from '../../../src/core/syntax/intrinsic-declarations';
import { printModule } from '../../../src/core/syntax/print-module';
import { generateModule } from '../../../src/fuzz/generate';
import { mutate } from '../../../src/fuzz/mutate';
import { solveInProcess } from '../../../src/in-process-solver';
import { Machine } from '../../../src/interpreter/machine';
import type { Scenario } from '../../../src/interpreter/scenario';
import { diagnosticsOf, moduleOf } from '../../support/modules';
import { runPasses } from '../../support/pipelines';
import { pairOf } from '../pairs';
import { BOUNDED, RIGHT } from './examples';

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
const OF_FUNCTIONS =
  'nounwind|willreturn|noreturn|nofree|memory(none)|memory(read)|memory(argmem: readwrite)'.split(
    '|',
  );
const OF_VALUES =
  'noundef|nonnull|align 8|dereferenceable(8)|noalias|range(i8 0, 100)|nofpclass(nan)'.split('|');
const OF_PARAMETERS = [
  ...OF_VALUES,
  ...'readonly|writeonly|readnone|captures(none)|returned|initializes((0, 4))|dead_on_return'.split(
    '|',
  ),
];

function withOneMore(list: AttributeList, count: number, random: Random) {
  const [fn, result, parameter] = [OF_FUNCTIONS, OF_VALUES, OF_PARAMETERS].map((words) =>
    random.pick(words),
  );
  const added = parseAttributeList({ fn, result, parameters: [parameter] });
  const place = random.below(count + 2);
  if (place === count) return list.withFunction(list.fn.with(...added.fn.all));
  if (place > count) return list.withResult(list.result.with(...added.result.all));
  return list.withParameter(place, list.parameter(place).with(...added.parameter(0).all));
}

/** Adds a promise, or changes what kind of access an instruction makes. */
function claimMore(fn: IRFunction, random: Random) {
  const touching = fn.instructions.filter(
    (inst) => isCallLike(inst) || inst.opcode === 'load' || inst.opcode === 'store',
  );
  const inst = touching.length > 0 && random.chance(0.6) ? random.pick(touching) : undefined;
  if (!inst) setFunctionAttributes(fn, withOneMore(fn.attributes, fn.args.length, random));
  else if (isCallLike(inst)) {
    const attributes = withOneMore(inst.details.attributes, inst.argumentCount, random);
    setDetails(inst, random.chance(0.15) ? { tail: 'tail' } : { attributes });
  } else if (random.chance(0.3)) setFlags(inst, inst.flags ^ Flag.volatile);
  else setDetails(inst, { align: 2 ** random.below(6) });
}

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

/** Whether the run is sure to be within the bound: it comes to no instruction more often. */
function isShort(fn: IRFunction, scenario: Scenario, turns: number) {
  const machine = new Machine(fn, scenario);
  const visits = new Map<unknown, number>();
  for (let outcome = machine.run(0); !outcome; outcome = machine.run(1)) {
    const count = (visits.get(machine.instruction) ?? 0) + 1;
    if (count > turns) return false;
    visits.set(machine.instruction, count);
  }
  return true;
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
      verdict.kind === 'proved' || (verdict.kind === 'bounded' && isCovered(verdict.turns));
    const story = `seed ${seed}: ${tested.detail}\n${printModule(pair.source.module)}\n${text}`;
    expect.soft(isWrong, story).toBe(false);
  }
  if (RUNS > 1) console.log(counts);
  expect(counts.refuted).toBeGreaterThan(SEEDS / 5);
  expect(counts['refuted by the prover too']).toBeGreaterThan(counts.refuted / 2);
});
