/**
 * How often each block runs for one call of its function, by the weights of the branches (Wu and
 * Larus, 1994). A block passes its frequency on to its successors in proportion to their weights. A
 * loop that goes round again with probability p runs its header 1 / (1 - p) times for each entry.
 */
import type { BasicBlock } from '../ir/block';
import type { IRFunction } from '../ir/function';
import type { Instruction } from '../ir/instruction';
import { reversePostorder } from './graph-order';
import { LoopForest } from './loops';

/** A loop that never ends is taken to run this often. */
const MAX_ITERATIONS = 4096;

interface Flow {
  readonly frequencies: Map<BasicBlock, number>;
  /** How much of the run comes back to the block where it started. */
  readonly returning: number;
}

/** `weightsOf` gives a terminator's weights. Without any, its edges are equally likely. */
export function blockFrequencies(
  fn: IRFunction,
  weightsOf: (terminator: Instruction) => readonly (bigint | number)[] | undefined,
): Map<BasicBlock, number> {
  const iterations = new Map<BasicBlock, number>();

  /** Sends one run through these blocks. */
  const flow = (blocks: Iterable<BasicBlock>, first: BasicBlock): Flow => {
    const arriving = new Map([[first, 1]]);
    const frequencies = new Map<BasicBlock, number>();
    for (const block of blocks) {
      const frequency = (arriving.get(block) ?? 0) * (iterations.get(block) ?? 1);
      frequencies.set(block, frequency);
      const { successors, terminator } = block;
      const given = weightsOf(terminator);
      const weights = successors.map((_, edge) => Math.max(Number(given?.at(edge) ?? 1), 1e-9));
      const total = weights.reduce((sum, weight) => sum + weight, 0);
      successors.forEach((next, edge) => {
        arriving.set(next, (arriving.get(next) ?? 0) + (frequency * weights[edge]) / total);
      });
    }
    return { frequencies, returning: (arriving.get(first) ?? 1) - 1 };
  };

  for (const { blocks, header } of new LoopForest(fn).innermostFirst()) {
    const leaving = 1 - flow(blocks, header).returning;
    iterations.set(header, leaving > Number.EPSILON ? 1 / leaving : MAX_ITERATIONS);
  }
  return flow(reversePostorder(fn), fn.entry).frequencies;
}
