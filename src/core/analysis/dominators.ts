/** Dominance among the blocks, edges and values of a function. */
import { comesBefore, type BasicBlock } from '../ir/block';
import type { IRFunction } from '../ir/function';
import type { Instruction } from '../ir/instruction';
import type { Use } from '../ir/use';
import type { Value } from '../ir/values';
import { eachPredecessor } from './block-shape';
import { Shelf } from './cached';
import { DominanceTree, type Graph } from './dominance';
import { searchBlocks } from './graph-order';

/** A block that was added or moved after the tree was built. */
interface Graft {
  readonly dominator: BasicBlock;
  /** The block that it immediately dominates, if there is one. */
  readonly dominated?: BasicBlock;
}

/** The parents and children that are no longer what they were when the tree was built. */
interface TreeChanges {
  readonly parents: Map<BasicBlock, BasicBlock>;
  readonly children: Map<BasicBlock, Set<BasicBlock>>;
}

/**
 * A pass that splits an edge for each of many loops or loads would rebuild the tree each time. So a
 * few simple edits are noted beside it as grafts, which are enough to say who dominates whom. Only
 * a walk of the tree then needs a new one.
 */
export class DominatorTree extends DominanceTree<BasicBlock> {
  private readonly grafts = new Map<BasicBlock, Graft>();
  /** The blocks that some graft names. */
  private readonly anchors = new Set<BasicBlock>();
  /** Unknown once there has been an edit other than a new block on some edges. */
  private changes: TreeChanges | undefined = { parents: new Map(), children: new Map() };
  private isEdited = false;
  private rebuilt: DominatorTree | undefined;

  constructor(private readonly fn: IRFunction) {
    const graph: Graph<BasicBlock> = {
      root: fn.entry,
      successors: (block) => block.successors,
      predecessors: (block) => block.predecessors,
    };
    super(graph, searchBlocks(fn));
  }

  override isReachable(block: BasicBlock): boolean {
    return super.isReachable(block) || this.grafts.has(block);
  }

  override dominates(a: BasicBlock, b: BasicBlock): boolean {
    const { grafts } = this;
    if (grafts.size === 0) return super.dominates(a, b);
    let lower = b;
    for (let graft = grafts.get(lower); graft && lower !== a; graft = grafts.get(lower)) {
      lower = graft.dominator;
    }
    if (lower === a) return true;
    let upper = a;
    for (let graft = grafts.get(upper); graft; graft = grafts.get(upper)) {
      if (!graft.dominated) return !this.isReachable(lower);
      upper = graft.dominated;
    }
    return super.dominates(upper, lower);
  }

  override parent(block: BasicBlock): BasicBlock | undefined {
    if (!this.changes) return this.whole.parent(block);
    return this.changes.parents.get(block) ?? super.parent(block);
  }

  override children(block: BasicBlock): readonly BasicBlock[] {
    if (!this.isEdited) return super.children(block);
    const isLeaf = !block.successors.some((next) => this.strictlyDominates(block, next));
    return isLeaf ? [] : this.whole.children(block);
  }

  override depth(block: BasicBlock): number {
    return this.isEdited ? this.whole.depth(block) : super.depth(block);
  }

  override preorder(): BasicBlock[] {
    return this.isEdited ? this.whole.preorder() : super.preorder();
  }

  /** @internal A grafted block has none. */
  override spanOf(block: BasicBlock): readonly [number, number] | undefined {
    return this.grafts.has(block) ? undefined : super.spanOf(block);
  }

  /** @internal A place that lies in the span of each of the block's dominators. */
  placeOf(block: BasicBlock): number | undefined {
    let anchor = block;
    for (let graft = this.grafts.get(anchor); graft; graft = this.grafts.get(anchor)) {
      anchor = graft.dominator;
    }
    return super.spanOf(anchor)?.[0];
  }

  /** @internal Unlike `children`, this needs no new tree after edges were split. */
  childrenInAnyOrder(block: BasicBlock): Iterable<BasicBlock> {
    if (!this.changes) return this.children(block);
    return this.changes.children.get(block) ?? super.children(block);
  }

  private get whole(): DominatorTree {
    return (this.rebuilt ??= new DominatorTree(this.fn));
  }

  /** @internal Takes in a new block that some edges now pass on their way to `to`, if it can. */
  noteGatheredEdges(middle: BasicBlock, to: BasicBlock): boolean {
    const sources = middle.predecessors.filter((source) => this.isReachable(source));
    if (sources.length > 1 && !this.changes) return false;
    if (sources.length === 0) return true;
    const dominator = sources.reduce((a, b) => this.nearestCommonDominator(a, b));
    this.noteSplitEdge(dominator, middle, to);
    return true;
  }

  /** Takes in a block that has just been put on the edge from `from` to `to`. */
  noteSplitEdge(from: BasicBlock, middle: BasicBlock, to: BasicBlock): void {
    if (!this.isReachable(from)) return;
    const isOnlyWayIn = this.isOnlyEntrance(middle, to);
    this.graft(middle, { dominator: from, dominated: isOnlyWayIn ? to : undefined });
    const below = isOnlyWayIn && this.grafts.get(to);
    if (below) this.graft(to, { ...below, dominator: middle });

    if (!this.changes) return;
    const { parents, children } = this.changes;
    const siblings = children.get(from) ?? new Set(super.children(from));
    parents.set(middle, from);
    children.set(from, siblings.add(middle)).set(middle, new Set(isOnlyWayIn ? [to] : []));
    if (!isOnlyWayIn) return;
    siblings.delete(to);
    parents.set(to, middle);
  }

  /**
   * Takes in that `block` is now reached only from `source` and dominates nothing, while dominance
   * among the others is as it was. Says whether it could.
   */
  noteMovedLeaf(block: BasicBlock, source: BasicBlock): boolean {
    if (this.anchors.has(block) || this.grafts.has(block)) return false;
    this.graft(block, { dominator: source });
    this.noteHarmlessEdit();
    return true;
  }

  /** Takes in an edit that changes no dominance among the blocks that remain. */
  noteHarmlessEdit(): void {
    this.isEdited = true;
    this.rebuilt = undefined;
    this.changes = undefined;
  }

  private graft(block: BasicBlock, graft: Graft): void {
    this.grafts.set(block, graft);
    this.anchors.add(graft.dominator);
    if (graft.dominated) this.anchors.add(graft.dominated);
    this.isEdited = true;
    this.rebuilt = undefined;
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

const trees = new Shelf<DominatorTree>();

export function dominatorTree(fn: IRFunction): DominatorTree {
  return trees.get(fn, fn.cfgVersion) ?? trees.put(fn, fn.cfgVersion, new DominatorTree(fn));
}

/**
 * For after an edit of the control flow. If there was a tree when `cfgVersion` was `before`, `mend`
 * gets to bring it up to date, and says whether it did.
 */
export function mendDominators(
  fn: IRFunction,
  before: number,
  mend: (tree: DominatorTree) => boolean,
): void {
  const tree = trees.get(fn, before);
  if (tree && mend(tree)) trees.put(fn, fn.cfgVersion, tree);
}

/**
 * Makes an edit that changes no dominance, such as moving a block or joining it to the one above.
 */
export function keepingDominators(fn: IRFunction, edit: () => void): void {
  const before = fn.cfgVersion;
  edit();
  mendDominators(fn, before, (tree) => {
    tree.noteHarmlessEdit();
    return true;
  });
}
