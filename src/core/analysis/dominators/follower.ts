/** Collects the edits of a function's edges, and hands them to its tree when that is next needed. */
import type { BasicBlock } from '../../ir/block';
import type { IRFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { listenToEdits } from '../../ir/listeners';
import { isLinked } from '../../ir/use';
import type { DominanceTree } from '../dominance';
import { EdgeBatch } from './edge-batch';
import { IncrementalDominators } from './incremental';

export class EdgeFollower {
  readonly tree: IncrementalDominators;
  readonly stop: () => void;
  /** About what it costs to build the tree anew, which an update must not exceed. */
  private readonly maxSteps: number;
  private batch = new EdgeBatch();
  private readonly terminators = new Set<Instruction>();

  /** There is none for a function that is in the middle of getting a new terminator. */
  static of(fn: IRFunction, initial: DominanceTree<BasicBlock>): EdgeFollower | undefined {
    for (let block = fn.firstBlock; block; block = block.next) {
      if (block.last?.isTerminator && !isSettled(block.last)) return undefined;
      for (let use = block.firstUse; use; use = use.next) {
        if (use.user.kind === 'instruction' && !isSettled(use.user)) return undefined;
      }
    }
    return new EdgeFollower(fn, initial);
  }

  private constructor(
    private readonly fn: IRFunction,
    initial: DominanceTree<BasicBlock>,
  ) {
    this.tree = new IncrementalDominators(initial);
    this.maxSteps = initial.size;
    this.stop = listenToEdits(fn, {
      edgeChanged: (terminator, to, count) => {
        this.batch.add(terminator.block, to, count);
        if (this.terminators.add(terminator).size > this.maxSteps) this.stop();
      },
    });
  }

  /** Says whether the tree is now right. If not, it is better built anew. */
  catchUp(): boolean {
    const { batch, terminators, tree, maxSteps } = this;
    if (terminators.size > maxSteps || this.fn.firstBlock !== tree.root) return false;
    if (![...terminators].every(isSettled)) return false;
    this.batch = new EdgeBatch();
    terminators.clear();
    return tree.applyUpdates(batch.updates, maxSteps);
  }
}

/** Whether the edges of a terminator look the same from both their ends. */
function isSettled(terminator: Instruction): boolean {
  const { parent, operandUses } = terminator;
  if (!parent) return true;
  const edge = operandUses.findLast(({ value }) => value.kind === 'block');
  return !edge || (parent.last === terminator && isLinked(edge));
}
