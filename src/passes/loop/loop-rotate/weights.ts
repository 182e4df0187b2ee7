/** One branch with weights has become two: the guard and the test. Together they must add up. */
import type { Instruction } from '../../../core/ir/instruction';
import { greater } from '../../../core/numeric/range';
import { setWeights, weightsOf, type Weights } from '../../../core/transform/branch-weights';

/** Of the runs of a loop that usually goes round, one in this many is taken to skip it. */
const RUNS_PER_SKIP = 128n;
const HIGHEST_BIT = 1n << 31n;

/** How often a branch goes into the loop's body, and how often to its exit. */
type Counts = [stay: bigint, leave: bigint];

export function shareWeights(
  guard: Instruction,
  test: Instruction,
  bodyEdge: number,
  isAlwaysEntered: boolean,
): void {
  const weights = weightsOf(test);
  if (weights?.length !== 2) return;
  const shares = split([weights[bodyEdge], weights[1 - bodyEdge]], isAlwaysEntered);
  const byEdge = (counts: Counts): Weights => (bodyEdge === 0 ? counts : counts.toReversed());
  setWeights(guard, byEdge(shares.guard));
  setWeights(test, byEdge(shares.test));
}

interface Shares {
  readonly guard: Counts;
  readonly test: Counts;
}

function split([stay, leave]: Counts, isAlwaysEntered: boolean): Shares {
  if (leave === 0n) return { guard: [stay === 0n ? 0n : 1n, 0n], test: [stay, 0n] };
  if (stay === 0n) return { guard: [0n, 1n], test: [0n, 1n] };
  if (isAlwaysEntered) return { guard: [leave, 0n], test: [greater(stay - leave, 0n), leave] };
  // A loop that is left more often than it goes round is taken to run once or not at all.
  if (stay < leave) return { guard: [stay, leave - stay], test: [0n, stay] };
  let scale = 1n;
  while (leave * scale < RUNS_PER_SKIP && stay * scale < HIGHEST_BIT) scale *= 2n;
  const entries = leave * scale - 1n;
  return { guard: [entries, 1n], test: [stay * scale - entries, entries] };
}
