/** Depth-first orders of any graph, the control-flow graph above all. */
import type { BasicBlock } from '../ir/block';
import type { IRFunction } from '../ir/function';
import { cachedAnalysis } from './manager';

export interface DepthFirstSearch<Node> {
  readonly preorder: readonly Node[];
  readonly postorder: readonly Node[];
  /** For each node of `preorder`, the position there of the node it was reached from. */
  readonly parents: readonly number[];
  /** The position of each node in `preorder`. */
  readonly numbers: ReadonlyMap<Node, number>;
  /** The edges that lead to a node still on the path. */
  readonly backEdges: readonly [from: Node, to: Node][];
}

export function depthFirstSearch<Node>(
  root: Node,
  successorsOf: (node: Node) => readonly Node[],
): DepthFirstSearch<Node> {
  const preorder = [root];
  const postorder: Node[] = [];
  const parents = [0];
  const numbers = new Map<Node, number>().set(root, 0);
  const backEdges: [Node, Node][] = [];
  /** By number: the successors of a node on the path, and how many of them have been followed. */
  const successors: (readonly Node[] | undefined)[] = [successorsOf(root)];
  const followed = [0];

  let at = 0;
  for (let next = successors[at]; next; next = successors[at]) {
    if (followed[at] === next.length) {
      postorder.push(preorder[at]);
      successors[at] = undefined;
      at = parents[at];
      continue;
    }
    const successor = next[followed[at]++];
    const number = numbers.get(successor);
    if (number === undefined) {
      parents.push(at);
      at = preorder.push(successor) - 1;
      numbers.set(successor, at);
      successors.push(successorsOf(successor));
      followed.push(0);
    } else if (successors[number]) backEdges.push([preorder[at], successor]);
  }
  return { preorder, postorder, parents, numbers, backEdges };
}

export const searchBlocks = cachedAnalysis('cfg', (fn) =>
  depthFirstSearch(fn.entry, (block) => block.successors),
);

/** The reachable blocks, each after its predecessors except where a loop goes back. */
export function reversePostorder(fn: IRFunction): BasicBlock[] {
  return searchBlocks(fn).postorder.toReversed();
}
