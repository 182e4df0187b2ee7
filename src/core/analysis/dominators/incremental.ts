/**
 * Brings a dominator tree up to date after a batch of edges were inserted and deleted, without a
 * look at the parts of the function that the batch cannot affect.
 *
 * All the changed edges lie under some node of the tree, `top`, and nothing outside it moves. Under
 * it, a subtree that no changed edge leads into, except at its root, keeps its shape. So the tree
 * is cut into such pieces, and they are hung up again by the rule that a block's immediate
 * dominator is the nearest common dominator of its predecessors (Cooper, Harvey and Kennedy, 2001).
 */
import type { BasicBlock } from '../../ir/block';
import { leavesFirst } from '../../support/leaves-first';
import { LinkCutForest } from '../../support/link-cut-forest';
import { addTo } from '../../support/lists';
import { eachPredecessor } from '../block-shape';
import type { DominanceTree } from '../dominance';
import { depthFirstSearch } from '../graph-order';
import { EdgeBatch, type EdgeUpdate } from './edge-batch';

/** New blocks may also form a cycle, which this keeps a walk from going round for ever. */
const MAX_DETOUR_LENGTH = 8;

export class IncrementalDominators {
  readonly root: BasicBlock;
  /** Each unreachable block is a tree of its own. */
  private readonly forest: LinkCutForest<BasicBlock>;
  /** How many more blocks and edges the update under way may look at. */
  private allowance = 0;

  constructor(initial: DominanceTree<BasicBlock>) {
    this.root = initial.root;
    this.forest = new LinkCutForest(initial);
  }

  isReachable(block: BasicBlock): boolean {
    return block === this.root || this.forest.parent(block) !== undefined;
  }

  parent(block: BasicBlock): BasicBlock | undefined {
    return this.forest.parent(block);
  }

  /** In no particular order. */
  children(block: BasicBlock): BasicBlock[] {
    return [...this.forest.children(block)];
  }

  nearestCommonDominator(a: BasicBlock, b: BasicBlock): BasicBlock {
    if (!this.isReachable(a)) return b;
    return this.isReachable(b) ? this.forest.commonAncestor(a, b) : a;
  }

  dominates(a: BasicBlock, b: BasicBlock): boolean {
    if (!this.isReachable(b)) return true;
    return this.isReachable(a) && this.forest.commonAncestor(a, b) === a;
  }

  /**
   * The control flow must have had exactly these updates. It gives up after about `maxSteps`, and
   * then returns false and must not be used again.
   */
  applyUpdates(batch: readonly EdgeUpdate[], maxSteps: number): boolean {
    this.allowance = maxSteps;
    const updates = batch.filter(({ from }) => this.isReachable(from));
    const detours = this.detoursIn(updates);
    if (detours) {
      this.addDetours(detours);
      return true;
    }
    const targets = new Set<BasicBlock>();
    const added = new Set<BasicBlock>();
    const leadTo = (to: BasicBlock): void => void (this.isReachable(to) ? targets : added).add(to);
    for (const { to } of updates) leadTo(to);
    for (const block of added) block.successors.forEach(leadTo);
    const top = this.commonDominator([...updates.map(({ from }) => from), ...targets]);
    const lost = this.rearrange(top, targets, added);
    if (!lost) return false;

    // Blocks that became unreachable take their edges with them, and those may leave `top`.
    const beyond = lost.flatMap((block) => block.successors).filter((b) => !this.dominates(top, b));
    const higher = this.commonDominator([top, ...beyond]);
    return this.rearrange(higher, beyond, []) !== undefined;
  }

  private commonDominator(blocks: readonly BasicBlock[]): BasicBlock {
    return blocks.reduce((a, b) => this.forest.commonAncestor(a, b));
  }

  /**
   * The new blocks, each with its one successor, if all that happened is that some edges now pass
   * through them. That is the commonest edit, and changes no dominance among the old blocks.
   */
  private detoursIn(updates: readonly EdgeUpdate[]): Map<BasicBlock, BasicBlock> | undefined {
    const detours = new Map<BasicBlock, BasicBlock>();
    const direct = new EdgeBatch();
    for (const { from, to, count } of updates) {
      let end = to;
      for (let length = 0; !this.isReachable(end); length++) {
        const next = end.uniqueSuccessor;
        if (!next || length === MAX_DETOUR_LENGTH) return undefined;
        detours.set(end, next);
        end = next;
      }
      direct.add(from, end, count);
    }
    return direct.updates.length === 0 ? detours : undefined;
  }

  private addDetours(detours: ReadonlyMap<BasicBlock, BasicBlock>): void {
    const earlier = (block: BasicBlock): BasicBlock[] =>
      block.predecessors.filter((source) => detours.has(source));
    for (const block of leavesFirst(detours.keys(), earlier)) {
      const sources = block.predecessors.filter((source) => this.isReachable(source));
      this.forest.setParent(block, this.commonDominator(sources));
    }
    for (const [block, next] of detours) {
      if (!detours.has(next) && this.isOnlyWayInto(next, block)) this.forest.setParent(next, block);
    }
  }

  private isOnlyWayInto(block: BasicBlock, way: BasicBlock): boolean {
    for (const source of eachPredecessor(block)) {
      if (source !== way && !this.dominates(block, source)) return false;
    }
    return block !== this.root;
  }

  /** Gives the blocks that are no longer reachable, or nothing if it ran out of steps. */
  private rearrange(
    top: BasicBlock,
    targets: Iterable<BasicBlock>,
    added: Iterable<BasicBlock>,
  ): BasicBlock[] | undefined {
    const { forest, root } = this;
    const pieces = this.piecesUnder(top, targets);
    if (!pieces) return undefined;
    for (const piece of pieces) forest.setParent(piece, undefined);
    for (const block of added) pieces.add(block);

    const nextPieces = new Map<BasicBlock, BasicBlock[]>();
    for (const piece of pieces) {
      for (const source of eachPredecessor(piece)) {
        if (--this.allowance < 0) return undefined;
        addTo(nextPieces, forest.rootOf(source), piece);
      }
    }
    const search = depthFirstSearch(root, (piece) => nextPieces.get(piece) ?? []);
    if (!this.hangUp(search.postorder.slice(0, -1).reverse())) return undefined;

    const lost = [...pieces].filter((piece) => !search.numbers.has(piece));
    for (const block of lost) for (const child of forest.children(block)) lost.push(child);
    for (const block of lost) forest.setParent(block, undefined);
    return lost;
  }

  /** The children of every node on the way from `top` down to a target. */
  private piecesUnder(top: BasicBlock, targets: Iterable<BasicBlock>): Set<BasicBlock> | undefined {
    const pieces = new Set<BasicBlock>();
    for (const target of targets) {
      // A node that is a piece already has had its siblings added, and those of all above it.
      const path: BasicBlock[] = [];
      for (let at = target; at !== top && !pieces.has(at);) {
        at = this.forest.parent(at) ?? top;
        this.allowance -= this.forest.children(at).size;
        if (this.allowance < 0) return undefined;
        path.push(at);
      }
      for (const node of path) for (const child of this.forest.children(node)) pieces.add(child);
    }
    return pieces;
  }

  /** In reverse postorder the first round is right, unless a cycle has several entrances. */
  private hangUp(pieces: readonly BasicBlock[]): boolean {
    const { forest, root } = this;
    for (let isSettled = false; !isSettled;) {
      isSettled = true;
      for (const piece of pieces) {
        const sources = piece.predecessors.filter((source) => forest.rootOf(source) === root);
        this.allowance -= sources.length;
        if (this.allowance < 0) return false;
        const dominator = this.commonDominator(sources);
        if (dominator === forest.parent(piece)) continue;
        forest.setParent(piece, dominator);
        isSettled = false;
      }
    }
    return true;
  }
}
