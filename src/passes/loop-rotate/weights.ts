/** One branch with weights has become two: the guard and the test. Together they must add up. */
import type { Instruction } from '../../core/ir/instruction';
import { setWeights, weightsOf } from '../../core/transform/branch-weights';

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
  [guard, test].forEach((branch, index) => {
    setWeights(branch, bodyEdge === 0 ? shares[index] : shares[index].toReversed());
  });
}

function split([stay, leave]: Counts, isAlwaysEntered: boolean): [guard: Counts, test: Counts] {
  if (leave === 0n) {
    return [
      [stay === 0n ? 0n : 1n, 0n],
      [stay, 0n],
    ];
  }
  if (stay === 0n) {
    return [
      [0n, 1n],
      [0n, 1n],
    ];
  }
  if (isAlwaysEntered) {
    return [
      [leave, 0n],
      [stay > leave ? stay - leave : 0n, leave],
    ];
  }
  if (stay < leave) {
    return [
      [stay, leave - stay],
      [0n, stay],
    ];
  }
  let scale = 1n;
  while (leave * scale < RUNS_PER_SKIP && stay * scale < HIGHEST_BIT) scale *= 2n;
  const entries = leave * scale - 1n;
  return [
    [entries, 1n],
    [stay * scale - entries, entries],
  ];
}
