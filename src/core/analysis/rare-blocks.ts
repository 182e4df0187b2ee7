/**
 * Which blocks hardly ever run, judging by what they hold: an `unreachable`, a landing pad, a call
 * of a `cold` function. A block that leads only to such blocks is as rare as the commonest of them.
 */
import type { BasicBlock } from '../ir/block';
import { callHas } from '../ir/effects';
import type { IRFunction } from '../ir/function';
import { is } from '../ir/instruction';
import { stronglyConnectedComponents } from '../support/components';
import { deoptimizes } from './block-shape';
import { dominatorTree } from './dominators';
import { reversePostorder } from './graph-order';
import type { Loop, LoopForest } from './loops';
import { postDominatorTree } from './post-dominators';

/** How often a block runs, beside one of which nothing is known. */
export const BlockWeight = { never: 0, exceptional: 1, cold: 0xffff, ordinary: 0xfffff } as const;

function weightByContents(block: BasicBlock): number | undefined {
  const calls = (name: string): boolean =>
    block.instructions.some((inst) => is(inst, 'call') && callHas(inst, name));
  if (is(block.terminator, 'unreachable') || deoptimizes(block)) {
    return calls('noreturn') ? BlockWeight.exceptional : BlockWeight.never;
  }
  if (block.isPad) return BlockWeight.exceptional;
  return calls('cold') ? BlockWeight.cold : undefined;
}

export class RareBlocks {
  /** A loop's weight is that of entering it. */
  private readonly weights = new Map<BasicBlock | Loop, number>();
  private readonly cycles = new Map<BasicBlock, readonly BasicBlock[]>();
  private readonly pendingBlocks: BasicBlock[] = [];
  private readonly pendingLoops: Loop[] = [];

  constructor(
    private readonly fn: IRFunction,
    private readonly forest: LoopForest,
  ) {
    const { pendingBlocks, pendingLoops } = this;
    for (const cycle of stronglyConnectedComponents([fn.entry], (block) => block.successors)) {
      if (cycle.length > 1) for (const block of cycle) this.cycles.set(block, cycle);
    }
    for (const block of reversePostorder(fn)) this.spread(block, weightByContents(block));
    while (pendingBlocks.length + pendingLoops.length > 0) {
      for (let loop = pendingLoops.pop(); loop; loop = pendingLoops.pop()) this.weighLoop(loop);
      for (let block = pendingBlocks.pop(); block; block = pendingBlocks.pop()) {
        if (!this.weights.has(block)) this.spread(block, this.heaviest(block, block.successors));
      }
    }
  }

  /** Nothing for an edge that is not known to be rare. */
  weightOfEdge(from: BasicBlock, to: BasicBlock): number | undefined {
    return this.weights.get(this.loopLeft(to, from) ?? to);
  }

  /** The innermost loop of `from`, if `to` is outside it. */
  private loopLeft(from: BasicBlock, to: BasicBlock): Loop | undefined {
    const loop = this.forest.loopOf(from);
    return loop?.has(to) ? undefined : loop;
  }

  /** Whether the edge leaves a loop, or a cycle that has several entrances and so is no loop. */
  isExit(from: BasicBlock, to: BasicBlock): boolean {
    if (this.forest.loopOf(from)) return this.loopLeft(from, to) !== undefined;
    const cycle = this.cycles.get(from);
    return cycle !== undefined && (this.cycles.get(to) !== cycle || !!this.forest.loopOf(to));
  }

  private heaviest(from: BasicBlock, targets: readonly BasicBlock[]): number | undefined {
    let most: number | undefined;
    for (const target of targets) {
      const weight = this.weightOfEdge(from, target);
      if (weight === undefined) return undefined;
      most = Math.max(most ?? 0, weight);
    }
    return most;
  }

  private weighLoop(loop: Loop): void {
    const weight = this.weights.has(loop) ? undefined : this.heaviest(loop.header, loop.exits);
    if (weight === undefined) return;
    // A loop that is never left can still be entered once.
    this.weights.set(loop, Math.max(weight, BlockWeight.exceptional));
    for (const source of loop.header.predecessors) this.pendingBlocks.push(source);
  }

  /** The blocks above that always come to this one run just as often, if in the same loop. */
  private spread(start: BasicBlock, weight: number | undefined): void {
    if (weight === undefined) return;
    const [above, below] = [dominatorTree(this.fn), postDominatorTree(this.fn)];
    let block: BasicBlock | undefined = start;
    for (; block && below.dominates(start, block); block = above.parent(block)) {
      const left = this.loopLeft(block, start);
      if (left) this.pendingLoops.push(left);
      if (left ?? this.loopLeft(start, block)) continue;
      if (this.weights.has(block)) return;
      this.weights.set(block, weight);
      for (const source of block.predecessors) {
        const exited = this.loopLeft(source, block);
        if (exited) this.pendingLoops.push(exited);
        else this.pendingBlocks.push(source);
      }
    }
  }
}
