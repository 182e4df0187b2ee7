/**
 * Where definitions meet. A node's dominance frontier is the nodes that it reaches in one step from
 * what it dominates, but does not strictly dominate. A phi is a definition too, so the frontiers of
 * the frontier are added until nothing changes: the iterated frontier.
 *
 * All the frontiers together can be as large as the square of the graph, so none is stored. An edge
 * from a node's subtree leads to its frontier exactly when the target is no deeper than the node
 * (Sreedhar and Gao, 1995). With the edges listed in the tree's preorder, those from a subtree are
 * one stretch of the list, and a tree of minima finds the few that qualify and skips the rest.
 */
import { countLeading } from '../support/bisect';
import type { DominanceTree } from './dominance';

interface Subtree {
  readonly depth: number;
  /** The stretch of the list that holds the edges from it. */
  readonly start: number;
  end: number;
}

/** Deeper than any node. */
const NEVER = 2 ** 30;

export class Frontiers<Node> {
  private readonly subtrees = new Map<Node, Subtree>();
  private readonly targets: Node[] = [];
  /** For each edge, the depth of the highest node whose frontier it adds to. */
  private readonly heights: number[] = [];
  /** A binary tree: entry n is the lesser of 2n and 2n + 1, and the second half are the heights. */
  private readonly minima: number[];
  private readonly taken: number[] = [];

  constructor(tree: DominanceTree<Node>, successors: (node: Node) => readonly Node[]) {
    const { targets, heights } = this;
    const path: Subtree[] = [];
    const lastEdgeTo = new Map<Node, number>();
    for (const node of tree.preorder()) {
      const depth = tree.depth(node);
      for (const finished of path.splice(depth)) finished.end = targets.length;
      const subtree = { depth, start: targets.length, end: NEVER };
      path.push(subtree);
      this.subtrees.set(node, subtree);
      for (const target of successors(node)) {
        const targetDepth = tree.depth(target);
        if (targetDepth > depth) continue;
        // The nodes above an earlier edge to the same target have it in their frontiers already.
        const earlier = lastEdgeTo.get(target) ?? -1;
        const served = countLeading(path, ({ start }) => start <= earlier);
        lastEdgeTo.set(target, targets.push(target) - 1);
        heights.push(Math.max(targetDepth, served));
      }
    }
    const leaves = 2 ** Math.ceil(Math.log2(heights.length + 1));
    this.minima = Array<number>(2 * leaves).fill(NEVER);
    heights.forEach((height, edge) => this.setHeight(edge, height));
  }

  /** The frontier of a node, less what earlier calls have found by the same edges. */
  take(node: Node): Node[] {
    const found: Node[] = [];
    const subtree = this.subtrees.get(node);
    if (subtree) this.collect(subtree, 1, 0, this.minima.length / 2, found);
    return found;
  }

  /** The iterated frontier, in no particular order. It ignores earlier calls of `take`. */
  iterated(definitions: Iterable<Node>): Set<Node> {
    for (const edge of this.taken.splice(0)) this.setHeight(edge, this.heights[edge]);
    const frontier = new Set<Node>();
    for (const node of definitions) for (const target of this.take(node)) frontier.add(target);
    for (const node of frontier) for (const target of this.take(node)) frontier.add(target);
    return frontier;
  }

  /** Searches one entry of `minima`, which stands for `count` edges from `first` on. */
  private collect(
    subtree: Subtree,
    entry: number,
    first: number,
    count: number,
    found: Node[],
  ): void {
    const { depth, start, end } = subtree;
    if (this.minima[entry] > depth || first >= end || first + count <= start) return;
    if (count > 1) {
      const half = count >> 1;
      this.collect(subtree, 2 * entry, first, half, found);
      this.collect(subtree, 2 * entry + 1, first + half, half, found);
      return;
    }
    found.push(this.targets[first]);
    this.taken.push(first);
    this.setHeight(first, NEVER);
  }

  private setHeight(edge: number, height: number): void {
    const { minima } = this;
    let entry = (minima.length >> 1) + edge;
    for (let least = height; entry > 0 && minima[entry] !== least; entry >>= 1) {
      minima[entry] = least;
      least = Math.min(least, minima[entry ^ 1]);
    }
  }
}
