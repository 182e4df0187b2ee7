/**
 * LLVM gives a value a phi in every exit below it, and then erases those that are not needed. Only the
 * numbers in later names show that. For a loop with many exits, this counts them without making them.
 */
import { dominatorTree } from '../analysis/dominators';
import type { Loop } from '../analysis/loops';
import type { BasicBlock } from '../ir/block';
import { addTo } from '../support/lists';

/** The exits that get a phi. Before each, and after the last, so many others are passed over. */
export interface ExitChoice {
  readonly chosen: readonly BasicBlock[];
  readonly skipped: readonly number[];
}

export class ExitCensus {
  private readonly indexes: ReadonlyMap<BasicBlock, number>;
  /** Each exit's place in a walk of the dominator tree, and the places of the exits below each block. */
  private readonly places: Int32Array;
  private readonly ranges = new Map<BasicBlock, { first: number; end: number }>();
  /** Those that can be reached from outside the loop too. A phi there uses the value itself. */
  private readonly shared: readonly BasicBlock[];

  constructor(
    private readonly loop: Loop,
    private readonly exits: readonly BasicBlock[],
  ) {
    this.indexes = new Map(exits.map((exit, index) => [exit, index]));
    this.places = new Int32Array(exits.length).fill(-1);
    this.shared = exits.filter((exit) => exit.predecessors.some((from) => !loop.has(from)));
    const children = this.treeAboveExits();
    let count = 0;
    const pending = [loop.header];
    for (let block = pending.pop(); block; block = pending.pop()) {
      const range = this.ranges.get(block);
      if (range) {
        range.end = count;
        continue;
      }
      this.ranges.set(block, { first: count, end: count });
      const index = this.indexes.get(block);
      if (index !== undefined) this.places[index] = count++;
      pending.push(block);
      for (const child of children.get(block) ?? []) pending.push(child);
    }
  }

  /** Of the exits that `home` dominates, chooses the first and those that lead to a use. */
  choose(home: BasicBlock, uses: readonly BasicBlock[]): ExitChoice {
    const { places, exits, indexes } = this;
    const { first, end } = this.ranges.get(home) ?? { first: 0, end: 0 };
    const isBelow = (index = -1): boolean => places[index] >= first && places[index] < end;
    const shared = this.shared.filter((exit) => isBelow(indexes.get(exit)));
    const isNeeded = new Uint8Array(exits.length);
    for (const exit of this.exitsAbove([...uses, ...shared])) isNeeded[indexes.get(exit) ?? -1] = 1;
    const chosen: BasicBlock[] = [];
    const skipped: number[] = [];
    let count = 0;
    for (let index = 0; index < places.length; index++) {
      if (places[index] < first || places[index] >= end) continue;
      if (chosen.length > 0 && isNeeded[index] === 0) count++;
      else {
        chosen.push(exits[index]);
        skipped.push(count);
        count = 0;
      }
    }
    return { chosen, skipped: [...skipped, count] };
  }

  private treeAboveExits(): Map<BasicBlock, BasicBlock[]> {
    const tree = dominatorTree(this.loop.header.fn);
    const children = new Map<BasicBlock, BasicBlock[]>();
    const blocks = new Set(this.exits);
    for (const block of blocks) {
      const parent = block === this.loop.header ? undefined : tree.parent(block);
      if (parent) addTo(children, parent, block);
      if (parent) blocks.add(parent);
    }
    return children;
  }

  /** The exits from which a path outside the loop leads to one of the blocks. */
  private exitsAbove(blocks: readonly BasicBlock[]): Set<BasicBlock> {
    const region = new Set(blocks);
    const exits = new Set<BasicBlock>();
    for (const block of region) {
      for (const source of block.predecessors) {
        if (this.loop.has(source)) exits.add(block);
        else region.add(source);
      }
    }
    return exits;
  }
}
