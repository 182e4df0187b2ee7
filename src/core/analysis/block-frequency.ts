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
const MAX_ROUNDS = 64;

interface Flow {
  readonly frequencies: Map<BasicBlock, number>;
  /** How much comes back to each block after its turn. */
  readonly returning: Map<BasicBlock, number>;
}

/** `weightsOf` gives a terminator's weights. Without any, its edges are equally likely. */
export function blockFrequencies(
  fn: IRFunction,
  weightsOf: (terminator: Instruction) => readonly number[] | undefined,
): Map<BasicBlock, number> {
  const forest = new LoopForest(fn);
  const iterations = new Map<BasicBlock, number>();

  /** Sends what is `arriving` through these blocks. */
  const flow = (blocks: Iterable<BasicBlock>, arriving: Map<BasicBlock, number>): Flow => {
    const frequencies = new Map<BasicBlock, number>();
    const returning = new Map<BasicBlock, number>();
    for (const block of blocks) {
      const frequency = (arriving.get(block) ?? 0) * (iterations.get(block) ?? 1);
      frequencies.set(block, frequency);
      const { successors, terminator } = block;
      const given = weightsOf(terminator);
      const weights = successors.map((_, edge) => Math.max(given?.at(edge) ?? 1, 1e-9));
      const total = weights.reduce((sum, weight) => sum + weight, 0);
      successors.forEach((next, edge) => {
        // The iterations of a finished loop have counted its back edges.
        if (iterations.has(next) && forest.loopOf(next)?.has(block)) return;
        const sums = frequencies.has(next) ? returning : arriving;
        sums.set(next, (sums.get(next) ?? 0) + (frequency * weights[edge]) / total);
      });
    }
    return { frequencies, returning };
  };

  for (const { blocks, header } of forest.innermostFirst()) {
    const leaving = 1 - (flow(blocks, new Map([[header, 1]])).returning.get(header) ?? 0);
    iterations.set(header, leaving > Number.EPSILON ? 1 / leaving : MAX_ITERATIONS);
  }
  const order = reversePostorder(fn);
  const first = flow(order, new Map([[fn.entry, 1]]));
  const { frequencies } = first;
  // A cycle with two entrances is no loop. What goes round it is sent through again.
  for (let round = 0, { returning } = first; round < MAX_ROUNDS && returning.size > 0; round++) {
    const again = flow(order, returning);
    for (const [block, more] of again.frequencies) {
      frequencies.set(block, (frequencies.get(block) ?? 0) + more);
    }
    ({ returning } = again);
  }
  return frequencies;
}
