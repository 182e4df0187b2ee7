/**
 * Data-flow analysis. A problem says what a fact is (a lattice), which way facts travel, and what a
 * block does to one (a transfer function). The solver starts by assuming the best of every block,
 * and revisits blocks until no fact changes: the fixed point.
 *
 *   const live = new DataFlowSolver(fn, liveness(fn)).solve();
 *   live.in(block).has(value)
 */
import type { BasicBlock } from '../../ir/block';
import type { IRFunction } from '../../ir/function';
import { spendFuel } from '../../support/fuel';
import { reversePostorder } from '../graph-order';

/** Facts are never changed in place. The solver ends if `meet` can go down only so many times. */
export interface Lattice<Fact> {
  /** What is assumed before anything is known. Meeting it with a fact gives that fact. */
  readonly top: Fact;
  /** What holds where two paths join. */
  meet(a: Fact, b: Fact): Fact;
  equals(a: Fact, b: Fact): boolean;
}

export interface DataFlowProblem<Fact> {
  readonly lattice: Lattice<Fact>;
  readonly direction: 'forward' | 'backward';
  /** What holds at the start of the function, or for a backward problem at its ends. */
  readonly boundary: Fact;
  /** OUT from IN, or for a backward problem IN from OUT. A lower fact never gives a higher one. */
  transfer(block: BasicBlock, fact: Fact): Fact;
  /**
   * What happens on the edge from `from` to its successor `to`, whichever way facts travel. This is
   * the place for phis, which read their operands on the edge and not in their own block.
   */
  transferEdge?(from: BasicBlock, to: BasicBlock, fact: Fact): Fact;
}

/** One turn of the worklist. */
export interface Visit {
  readonly block: BasicBlock;
  /** Whether the fact that the block hands on is a new one. */
  readonly changed: boolean;
  /** The blocks that went back on the worklist because of that. */
  readonly added: readonly BasicBlock[];
}

/** Blocks that cannot be reached take no part, and their facts stay at the top. */
export class DataFlowSolver<Fact> {
  private readonly isForward: boolean;
  private readonly reachable: ReadonlySet<BasicBlock>;
  /** A set keeps its order, and its iterator sees later additions, so together they are a queue. */
  private readonly waiting: Set<BasicBlock>;
  private readonly queue: Iterator<BasicBlock, undefined>;
  /** The facts on each side of the transfer function. */
  private readonly arriving = new Map<BasicBlock, Fact>();
  private readonly leaving = new Map<BasicBlock, Fact>();

  constructor(
    fn: IRFunction,
    private readonly problem: DataFlowProblem<Fact>,
  ) {
    this.isForward = problem.direction === 'forward';
    // Any order gives the same answer. In this one, only loops make a block wait a second time.
    const order = reversePostorder(fn);
    this.reachable = new Set(order);
    this.waiting = new Set(this.isForward ? order : order.toReversed());
    this.queue = this.waiting.values();
  }

  /** The fact at the top of the block. */
  in(block: BasicBlock): Fact {
    return this.factIn(this.isForward ? this.arriving : this.leaving, block);
  }

  /** The fact at the bottom of the block. */
  out(block: BasicBlock): Fact {
    return this.factIn(this.isForward ? this.leaving : this.arriving, block);
  }

  /** The blocks still to be visited, the next one first. */
  get worklist(): BasicBlock[] {
    return [...this.waiting];
  }

  /** Visits the next block. At the fixed point there is none. */
  step(): Visit | undefined {
    const block = this.waiting.size > 0 ? this.queue.next().value : undefined;
    if (!block) return undefined;
    spendFuel();
    this.waiting.delete(block);

    const arriving = this.meetAt(block);
    const leaving = this.problem.transfer(block, arriving);
    const changed = !this.problem.lattice.equals(leaving, this.factIn(this.leaving, block));
    this.arriving.set(block, arriving);
    this.leaving.set(block, leaving);

    const readers = changed ? this.neighbours(block, this.isForward) : [];
    const added = readers.filter((reader) => !this.waiting.has(reader));
    for (const reader of added) this.waiting.add(reader);
    return { block, changed, added };
  }

  /** Steps to the fixed point. */
  solve(): this {
    while (this.waiting.size > 0) this.step();
    return this;
  }

  private meetAt(block: BasicBlock): Fact {
    const { problem } = this;
    const facts = this.neighbours(block, !this.isForward).map((source) => {
      const fact = this.factIn(this.leaving, source);
      const [from, to] = this.isForward ? [source, block] : [block, source];
      return problem.transferEdge ? problem.transferEdge(from, to, fact) : fact;
    });
    if (facts.length === 0) return problem.boundary;
    return facts.reduce((a, b) => problem.lattice.meet(a, b));
  }

  private neighbours(block: BasicBlock, isBelow: boolean): BasicBlock[] {
    const blocks = new Set(isBelow ? block.successors : block.predecessors);
    return [...blocks].filter((other) => this.reachable.has(other));
  }

  private factIn(facts: ReadonlyMap<BasicBlock, Fact>, block: BasicBlock): Fact {
    return facts.has(block) ? (facts.get(block) as Fact) : this.problem.lattice.top;
  }
}
