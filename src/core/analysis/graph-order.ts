/** Depth-first orders of any graph, the control-flow graph above all. */
import type { BasicBlock } from '../ir/block';
import type { IRFunction } from '../ir/function';

export interface DepthFirstSearch<Node> {
  readonly preorder: Node[];
  readonly postorder: Node[];
  /** For each node of `preorder`, the position there of the node it was reached from. */
  readonly parents: number[];
  /** The position of each node in `preorder`. */
  readonly numbers: Map<Node, number>;
  /** The edges that lead to a node still on the path. */
  readonly backEdges: [from: Node, to: Node][];
}

export function depthFirstSearch<Node>(
  root: Node,
  successorsOf: (node: Node) => readonly Node[],
): DepthFirstSearch<Node> {
  const search: DepthFirstSearch<Node> = {
    preorder: [],
    postorder: [],
    parents: [],
    numbers: new Map(),
    backEdges: [],
  };
  const path: { number: number; successors: readonly Node[]; next: number }[] = [];
  const isOnPath: boolean[] = [];
  const enter = (node: Node, parent: number): void => {
    const number = search.preorder.push(node) - 1;
    search.numbers.set(node, number);
    search.parents.push(parent);
    isOnPath.push(true);
    path.push({ number, successors: successorsOf(node), next: 0 });
  };

  enter(root, 0);
  for (let top = path.at(-1); top; top = path.at(-1)) {
    const node = search.preorder[top.number];
    if (top.next === top.successors.length) {
      search.postorder.push(node);
      isOnPath[top.number] = false;
      path.pop();
      continue;
    }
    const successor = top.successors[top.next++];
    const number = search.numbers.get(successor);
    if (number === undefined) enter(successor, top.number);
    else if (isOnPath[number]) search.backEdges.push([node, successor]);
  }
  return search;
}

export function searchBlocks(fn: IRFunction): DepthFirstSearch<BasicBlock> {
  return depthFirstSearch(fn.entry, (block) => block.successors);
}

/** The reachable blocks, each after its predecessors except where a loop goes back. */
export function reversePostorder(fn: IRFunction): BasicBlock[] {
  return searchBlocks(fn).postorder.toReversed();
}
