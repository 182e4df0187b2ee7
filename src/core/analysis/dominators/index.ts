/**
 * Dominance among the blocks, edges and values of a function.
 *
 * A function has one tree, which is always up to date. After edits of the control flow it catches
 * up when it is next asked, so a pass may change an edge and ask again without paying for a new tree.
 */
import { comesBefore, type BasicBlock } from '../../ir/block';
import type { IRFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import type { Use } from '../../ir/use';
import type { Value } from '../../ir/values';
import { eachPredecessor } from '../block-shape';
import { DominanceTree, type Graph } from '../dominance';
import { searchBlocks } from '../graph-order';
import { cachedAnalysis } from '../manager';
import { EdgeFollower } from './follower';
import type { IncrementalDominators } from './incremental';

/** With fewer blocks, a new tree costs no more than an update. */
const MIN_FOLLOWED_SIZE = 16;

/** An updated tree answers more slowly. After this many questions for each block, it is rebuilt. */
const MAX_QUESTIONS_PER_BLOCK = 8;

export class DominatorTree {
  /** The `cfgVersion` for which `answers` is right. */
  private version = -1;
  private answers: DominanceTree<BasicBlock> | IncrementalDominators | undefined;
  private follower: EdgeFollower | undefined;
  private questionsLeft = 0;

  constructor(private readonly fn: IRFunction) {}

  get root(): BasicBlock {
    return this.fn.entry;
  }

  isReachable(block: BasicBlock): boolean {
    return this.current.isReachable(block);
  }

  /** A block dominates itself. No path reaches an unreachable block, so everything dominates it. */
  dominates(a: BasicBlock, b: BasicBlock): boolean {
    return this.current.dominates(a, b);
  }

  strictlyDominates(a: BasicBlock, b: BasicBlock): boolean {
    return a !== b && this.dominates(a, b);
  }

  /** The immediate dominator. The entry and unreachable blocks have none. */
  parent(block: BasicBlock): BasicBlock | undefined {
    return this.current.parent(block);
  }

  nearestCommonDominator(a: BasicBlock, b: BasicBlock): BasicBlock {
    return this.current.nearestCommonDominator(a, b);
  }

  /** In the order that a depth-first search of the function reaches them, as in LLVM. */
  children(block: BasicBlock): readonly BasicBlock[] {
    const children = this.current.children(block);
    return children.length > 1 ? this.snapshot.children(block) : children;
  }

  /** @internal The oldest first. Unlike `children`, this needs no new tree after an edit. */
  childrenByAge(block: BasicBlock): BasicBlock[] {
    return this.current.children(block).toSorted((a, b) => a.id - b.id);
  }

  /** 0 for the entry, and -1 for an unreachable block. */
  depth(block: BasicBlock): number {
    return this.snapshot.depth(block);
  }

  /** Every reachable block, each before those it dominates. */
  preorder(): BasicBlock[] {
    return this.snapshot.preorder();
  }

  /** @internal The tree as it is now, which later edits leave alone. After an edit it is rebuilt. */
  get snapshot(): DominanceTree<BasicBlock> {
    const { answers } = this;
    const isFresh = this.version === this.fn.cfgVersion && answers instanceof DominanceTree;
    return isFresh ? answers : this.rebuild();
  }

  private get current(): DominanceTree<BasicBlock> | IncrementalDominators {
    const { fn, follower, answers } = this;
    if (answers && this.version === fn.cfgVersion) {
      return answers !== follower?.tree || --this.questionsLeft > 0 ? answers : this.rebuild();
    }
    if (!follower?.catchUp()) return this.rebuild();
    this.version = fn.cfgVersion;
    return (this.answers = follower.tree);
  }

  private rebuild(): DominanceTree<BasicBlock> {
    const { fn } = this;
    const graph: Graph<BasicBlock> = {
      root: fn.entry,
      successors: (block) => block.successors,
      predecessors: (block) => block.predecessors,
    };
    const tree = new DominanceTree(graph, searchBlocks(fn));
    // Most passes edit no edge, so a function is followed only once it has needed a second tree.
    const isFollowed = this.answers !== undefined && tree.size >= MIN_FOLLOWED_SIZE;
    this.follower?.stop();
    this.follower = isFollowed ? EdgeFollower.of(fn, tree) : undefined;
    this.questionsLeft = MAX_QUESTIONS_PER_BLOCK * tree.size;
    this.version = fn.cfgVersion;
    return (this.answers = tree);
  }

  /** Whether every path to `block` takes the one edge from `from` to `to`. */
  edgeDominates(from: BasicBlock, to: BasicBlock, block: BasicBlock): boolean {
    return this.dominates(to, block) && this.isOnlyEntrance(from, to);
  }

  /** Whether all edges into `to`, but one from `from`, are back edges. */
  private isOnlyEntrance(from: BasicBlock, to: BasicBlock): boolean {
    let entrances = 0;
    for (const source of eachPredecessor(to)) {
      if ((source === from || !this.dominates(to, source)) && ++entrances > 1) return false;
    }
    return entrances === 1;
  }

  /** Whether `value` is always computed before `inst` runs. */
  isAvailableAt(value: Value, inst: Instruction): boolean {
    if (value.kind !== 'instruction' || !this.isReachable(inst.block)) return true;
    if (value.block === inst.block) return comesBefore(value, inst);
    return this.isAvailableAtEnd(value, inst.block);
  }

  /** Whether `value` may stand in this use. A phi uses it at the end of the incoming block. */
  dominatesUse(value: Value, { user, index }: Use): boolean {
    if (value.kind !== 'instruction' || user.kind !== 'instruction') return true;
    if (user.opcode !== 'phi') return this.isAvailableAt(value, user);
    const from = user.incomingBlocks[index];
    if (value.opcode === 'invoke' && from === value.block) {
      if (user.block === value.successors[0]) return true;
    }
    return !this.isReachable(from) || this.isAvailableAtEnd(value, from);
  }

  private isAvailableAtEnd(inst: Instruction, block: BasicBlock): boolean {
    // An invoke has a result only when it returns normally.
    if (inst.opcode === 'invoke') return this.edgeDominates(inst.block, inst.successors[0], block);
    return this.dominates(inst.block, block);
  }
}

const trees = cachedAnalysis('listens', (fn) => new DominatorTree(fn));

export function dominatorTree(fn: IRFunction): DominatorTree {
  return trees(fn);
}
