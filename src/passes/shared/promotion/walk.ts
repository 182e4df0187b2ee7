/**
 * One depth-first walk of the function, shared by all its slots. The entries of a new phi are in
 * the order that this walk takes their edges, as LLVM's are.
 */
import { dominatorTree } from '../../../core/analysis/dominators';
import { Frontiers } from '../../../core/analysis/frontiers';
import type { BasicBlock } from '../../../core/ir/block';
import type { IRFunction } from '../../../core/ir/function';
import { countLeading } from '../../../core/support/bisect';

const NEVER = 2 ** 40;

export class Walk {
  readonly frontiers: Frontiers<BasicBlock>;
  /** The block from which each block was first reached. */
  readonly parents = new Map<BasicBlock, BasicBlock>();
  /** When each reachable block was first reached. */
  readonly arrivals = new Map<BasicBlock, number>();
  /** When the last block was reached that has this one on its path. */
  private readonly departures = new Map<BasicBlock, number>();
  private readonly edgeTimes = new Map<BasicBlock, Map<BasicBlock, number>>();

  constructor(fn: IRFunction) {
    this.frontiers = new Frontiers(dominatorTree(fn).snapshot, (block) => block.successors);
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
    for (const [block, time] of [...this.arrivals].reverse()) {
      const departure = this.departures.get(block) ?? time;
      this.departures.set(block, departure);
      const parent = this.parents.get(block);
      if (parent && !this.departures.has(parent)) this.departures.set(parent, departure);
    }
  }

  /** Edges that are never taken come last, the oldest block first. */
  timeOfEdge(from: BasicBlock, to: BasicBlock): number {
    return this.edgeTimes.get(from)?.get(to) ?? NEVER + from.id;
  }

  /** A function that gives the last of `marks` on the walk's path to the end of a block. */
  lastOnPath<T extends object>(
    marks: ReadonlyMap<BasicBlock, T>,
  ): (block?: BasicBlock) => T | undefined {
    // Times are doubled, so that leaving a block falls between two arrivals.
    const events: { time: number; mark: T | undefined }[] = [];
    for (const [block, mark] of marks) {
      const [arrival, departure] = [this.arrivals.get(block), this.departures.get(block)];
      if (arrival === undefined || departure === undefined) continue;
      events.push({ time: 2 * arrival, mark }, { time: 2 * departure + 1, mark: undefined });
    }
    // Replaying the walk on the marked blocks alone tells which mark is the last from each time on.
    const path: T[] = [];
    for (const event of events.sort((a, b) => a.time - b.time)) {
      if (event.mark) path.push(event.mark);
      else path.pop();
      event.mark = path.at(-1);
    }
    return (block) => {
      const now = (block && this.arrivals.get(block)) ?? -1;
      const count = countLeading(events, ({ time }) => time <= 2 * now);
      return count > 0 ? events[count - 1].mark : undefined;
    };
  }
}
