/**
 * Where definitions meet. A node's dominance frontier is the nodes that it reaches in one step from
 * what it dominates, but does not strictly dominate. A phi is a definition too, so the frontiers of
 * the frontier are added until nothing changes: the iterated frontier.
 *
 * No frontier is ever stored (Sreedhar and Gao, 1995). An edge that leaves a node's subtree goes to
 * its frontier exactly when the target is no deeper than the node. Taking the deepest nodes first,
 * each subtree needs to be searched only once.
 */
import type { DominanceTree } from './dominance';

/** The iterated dominance frontier of `definitions`, in no particular order. */
export function iteratedFrontier<Node>(
  tree: DominanceTree<Node>,
  successors: (node: Node) => readonly Node[],
  definitions: Iterable<Node>,
): Node[] {
  const waitingAtDepth: (Node[] | undefined)[] = [];
  const enqueue = (node: Node): void => void (waitingAtDepth[tree.depth(node)] ??= []).push(node);
  for (const node of definitions) if (tree.isReachable(node)) enqueue(node);

  const frontier = new Set<Node>();
  const searched = new Set<Node>();
  for (let depth = waitingAtDepth.length - 1; depth >= 0; depth--) {
    const stack = waitingAtDepth[depth] ?? [];
    for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
      if (searched.has(node)) continue;
      searched.add(node);
      for (const target of successors(node)) {
        if (tree.depth(target) > depth || frontier.has(target)) continue;
        frontier.add(target);
        enqueue(target);
      }
      for (const child of tree.children(node)) stack.push(child);
    }
  }
  return [...frontier];
}
