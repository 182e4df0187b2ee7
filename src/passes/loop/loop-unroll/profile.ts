/** What the weights of a loop's latch say about its trip count, and how unrolling shares them out. */
import { isConditional } from '../../../core/analysis/block-shape';
import type { Loop } from '../../../core/analysis/loops';
import type { Instruction } from '../../../core/ir/instruction';
import { setWeights, weightsOf } from '../../../core/transform/branch-weights';
import { replaceProperties } from '../../../core/transform/loop-properties';

const ESTIMATE = 'llvm.loop.estimated_trip_count';

export function hasProfile({ header }: Loop): boolean {
  return header.fn.metadata('prof')?.stringAt(0) === 'function_entry_count';
}

function latchTest(loop: Loop): Instruction | undefined {
  const { latch } = loop;
  return latch && isConditional(latch.terminator) && loop.isExiting(latch)
    ? latch.terminator
    : undefined;
}

function latchWeights(loop: Loop): readonly [stay: bigint, leave: bigint] | undefined {
  const test = latchTest(loop);
  const weights = test && weightsOf(test);
  if (!test || weights?.length !== 2) return undefined;
  const back = test.successors.indexOf(loop.header);
  return [weights[back], weights[1 - back]];
}

export function estimatedTripCount(loop: Loop): number | undefined {
  const stated = latchTest(loop) && loop.property(ESTIMATE)?.integerAt(1);
  if (stated !== undefined) return Number(stated);
  const [stay, leave] = latchWeights(loop) ?? [0n, 0n];
  return leave === 0n ? undefined : Math.min(Number((stay + leave / 2n) / leave) + 1, 2 ** 32 - 1);
}

export function setEstimatedTripCount(loop: Loop, count: number): void {
  if (!latchTest(loop) || loop.property(ESTIMATE)?.integerAt(1) === BigInt(count)) return;
  replaceProperties(loop, ESTIMATE, ESTIMATE, count);
}

/** A fraction of `CERTAIN`, rounded at each step as LLVM rounds it. */
export type Probability = bigint;

const CERTAIN = 1n << 31n;

const ratio = (part: bigint, whole: bigint): Probability => (part * CERTAIN + whole / 2n) / whole;

const times = (a: Probability, b: Probability): Probability => (a * b + CERTAIN / 2n) / CERTAIN;

/** That an iteration is followed by another. */
export function backEdgeProbability(loop: Loop): Probability | undefined {
  const [stay, leave] = latchWeights(loop) ?? [0n, 0n];
  return stay + leave === 0n ? undefined : ratio(stay, stay + leave);
}

/** That it happens this many times in a row. */
export function repeated(probability: Probability, count: number): Probability {
  let result = CERTAIN;
  for (let i = 0; i < count; i++) result = times(result, probability);
  return result;
}

/** That another iteration follows, given that at most `most` can. */
export function withinRemainder(probability: Probability, most: number): Probability {
  const tooMany = repeated(probability, most + 1);
  return tooMany === CERTAIN ? CERTAIN : ratio(probability - tooMany, CERTAIN - tooMany);
}

/** For the back edge of a remainder, so that it runs as often as its iterations would one by one. */
export function remainderBackEdge(probability: Probability, factor: number): Probability {
  let [reaching, iterations] = [CERTAIN, 1];
  for (let most = factor - 2; most > 0; most--) {
    reaching = times(reaching, withinRemainder(probability, most));
    iterations += Number(reaching) / Number(CERTAIN);
  }
  return BigInt(Math.round((1 - 1 / iterations) * Number(CERTAIN)));
}

export function setProbability(branch: Instruction, edge: number, probability: Probability): void {
  const weights = [probability, CERTAIN - probability];
  setWeights(branch, edge === 0 ? weights : weights.toReversed());
}
