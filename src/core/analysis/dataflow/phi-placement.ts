/**
 * Where a slot needs phis, the way Cytron and others first told it (1991), one step at a time.
 *
 * A definition is the only one that matters as far as its block dominates. Just past that, in the
 * block's dominance frontier, it meets others, and a phi must choose. A phi is a definition too, so
 * its block goes on the worklist. `../frontiers.ts` finds the same blocks faster, for the passes.
 */
import type { BasicBlock } from '../../ir/block';
import type { IRFunction } from '../../ir/function';
import { is, type Alloca } from '../../ir/instruction';
import { cachedAnalysis } from '../manager';
import type { DominanceTree } from '../dominance';
import { dominatorTree } from '../dominators';

/** For each reachable block, those that it does not strictly dominate but is one edge from. */
export const dominanceFrontiers = cachedAnalysis('cfg', (fn: IRFunction) => {
  return frontiersOf(fn.blocks, dominatorTree(fn), (block) => block.predecessors);
});

/** The same for any graph. A node that cannot be reached has no frontier. */
export function frontiersOf<Node>(
  nodes: readonly Node[],
  tree: Pick<DominanceTree<Node>, 'isReachable' | 'parent'>,
  predecessorsOf: (node: Node) => readonly Node[],
): Map<Node, Set<Node>> {
  const blocks = nodes.filter((block) => tree.isReachable(block));
  const frontiers = new Map(blocks.map((block) => [block, new Set<Node>()]));
  for (const join of blocks) {
    // Whatever dominates a predecessor has `join` in its frontier, up to what dominates `join` too.
    for (const predecessor of predecessorsOf(join)) {
      let block: Node | undefined = predecessor;
      for (; block && block !== tree.parent(join); block = tree.parent(block)) {
        frontiers.get(block)?.add(join);
      }
    }
  }
  return frontiers;
}

export interface PlacementStep {
  /** The block taken from the worklist. */
  readonly block: BasicBlock;
  readonly frontier: readonly BasicBlock[];
  /** The blocks of the frontier that had no phi yet, and now have one. */
  readonly placed: readonly BasicBlock[];
  /** Those of them that go on the worklist, because they did not define the slot before. */
  readonly added: readonly BasicBlock[];
}

export interface Placement {
  /** The reachable blocks that store to the slot, which is what the worklist starts with. */
  readonly stores: readonly BasicBlock[];
  readonly steps: readonly PlacementStep[];
}

export function placePhis(slot: Alloca): Placement {
  const frontiers = dominanceFrontiers(slot.fn);
  const storing = new Set(slot.users.flatMap((user) => (is(user, 'store') ? user.block : [])));
  const stores = [...frontiers.keys()].filter((block) => storing.has(block));

  const steps: PlacementStep[] = [];
  const hasPhi = new Set<BasicBlock>();
  const worklist = new Set(stores);
  for (const block of worklist) {
    const frontier = [...(frontiers.get(block) ?? [])];
    const placed = frontier.filter((join) => !hasPhi.has(join));
    const added = placed.filter((join) => !worklist.has(join));
    for (const join of placed) hasPhi.add(join);
    for (const join of added) worklist.add(join);
    steps.push({ block, frontier, placed, added });
  }
  return { stores, steps };
}
