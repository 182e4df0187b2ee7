/** B post-dominates A if every path from A to the end of the function passes through B. */
import type { BasicBlock } from '../ir/block';
import type { IRFunction } from '../ir/function';
import { cachedAnalysis } from './manager';
import { DominanceTree } from './dominance';
import { Frontiers } from './frontiers';
import { depthFirstSearch } from './graph-order';

/** The root of the tree: the one place that all of a function's ways out lead to. */
export const EXIT = 'exit';
export type PostNode = BasicBlock | typeof EXIT;

/** The blocks that count as ways out: those with no successor, and one in each endless loop. */
function findEnds(fn: IRFunction): BasicBlock[] {
  const ends: BasicBlock[] = [];
  const leadsOut = new Set<BasicBlock>();
  const trappedSuccessors = (block: BasicBlock): BasicBlock[] =>
    block.successors.filter((next) => !leadsOut.has(next)).toReversed();
  const addEnd = (end: BasicBlock): void => {
    ends.push(end);
    leadsOut.add(end);
    const stack = [end];
    for (let block = stack.pop(); block; block = stack.pop()) {
      for (const source of block.predecessors) {
        if (!leadsOut.has(source)) stack.push(source);
        leadsOut.add(source);
      }
    }
  };
  const { blocks } = fn;
  for (const block of blocks) if (block.successors.length === 0) addEnd(block);
  for (const block of blocks) {
    // The block that a search finds last is deep in the loop, so most of the loop comes before it.
    while (!leadsOut.has(block)) {
      const { preorder } = depthFirstSearch(block, trappedSuccessors);
      addEnd(preorder[preorder.length - 1]);
    }
  }
  return ends;
}

class PostDominatorTree extends DominanceTree<PostNode> {
  constructor(readonly ends: readonly BasicBlock[]) {
    const isEnd = new Set(ends);
    super({
      root: EXIT,
      successors: (node) => (node === EXIT ? ends : node.predecessors),
      predecessors: (node) => {
        if (node === EXIT) return [];
        return isEnd.has(node) ? [EXIT, ...node.successors] : node.successors;
      },
    });
  }
}

export const postDominatorTree = cachedAnalysis('cfg', (fn) => new PostDominatorTree(findEnds(fn)));

/**
 * The blocks whose branches decide whether a block runs are its frontier among the post-dominators:
 * one way from them is sure to come to it, and another is not.
 */
export function controlDependences(fn: IRFunction): Frontiers<PostNode> {
  return new Frontiers(postDominatorTree(fn), (node) => (node === EXIT ? [] : node.predecessors));
}
