/**
 * One depth-first walk of the function, shared by all its slots. The entries of a new phi are in
 * the order that this walk takes their edges, as LLVM's are.
 */
import type { BasicBlock } from '../../../core/ir/block';
import type { IRFunction } from '../../../core/ir/function';

const NEVER = 2 ** 40;

export class Walk {
  /** The block from which each block was first reached. */
  readonly parents = new Map<BasicBlock, BasicBlock>();
  /** When each reachable block was first reached. */
  readonly arrivals = new Map<BasicBlock, number>();
  private readonly edgeTimes = new Map<BasicBlock, Map<BasicBlock, number>>();

  constructor(fn: IRFunction) {
    const stack: { from?: BasicBlock; to: BasicBlock }[] = [{ to: fn.entry }];
    for (let edge = stack.pop(), time = 0; edge; edge = stack.pop(), time++) {
      const { from, to } = edge;
      if (from) this.edgeTimes.get(from)?.set(to, time);
      if (this.arrivals.has(to)) continue;
      this.arrivals.set(to, time);
      this.edgeTimes.set(to, new Map());
      if (from) this.parents.set(to, from);
      for (const next of new Set(to.successors.toReversed())) stack.push({ from: to, to: next });
    }
  }

  /** Edges that are never taken come last, the oldest block first. */
  timeOfEdge(from: BasicBlock, to: BasicBlock): number {
    return this.edgeTimes.get(from)?.get(to) ?? NEVER + from.id;
  }

  /** A function that gives the last of `marks` on the walk's path to the end of a block. */
  lastOnPath<T>(marks: ReadonlyMap<BasicBlock, T>): (block?: BasicBlock) => T | undefined {
    const known = new Map<BasicBlock, T | undefined>(marks);
    return (block) => {
      const path: BasicBlock[] = [];
      let at = block;
      for (; at && !known.has(at); at = this.parents.get(at)) path.push(at);
      const mark = at && known.get(at);
      for (const passed of path) known.set(passed, mark);
      return mark;
    };
  }
}
