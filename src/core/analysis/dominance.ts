/**
 * Dominance in any graph: A dominates B if every path from the root to B passes through A.
 *
 * This is the Semi-NCA algorithm (Georgiadis, 2005). It finds each node's semidominator, the
 * earliest node in depth-first order with a path to it through later nodes only. The immediate
 * dominator is then the nearest ancestor in the tree so far that is no later than that.
 */
import { depthFirstSearch } from './graph-order';

export interface Graph<Node> {
  readonly root: Node;
  readonly successors: (node: Node) => readonly Node[];
  readonly predecessors: (node: Node) => readonly Node[];
}

export class DominanceTree<Node> {
  readonly root: Node;
  /** Nodes are known by their depth-first numbers, which index every array here. */
  private readonly nodes: readonly Node[];
  private readonly numbers: ReadonlyMap<Node, number>;
  private readonly parents: readonly number[];
  private readonly childLists: Node[][];
  private readonly depths: number[] = [0];
  /** A node's subtree is the `sizes[n]` places that start at `places[n]` in the tree's preorder. */
  private readonly places: number[] = [0];
  private readonly sizes: number[];

  constructor(graph: Graph<Node>, search = depthFirstSearch(graph.root, graph.successors)) {
    const { preorder, numbers, parents } = search;
    // An unreachable predecessor counts as the node itself, which changes nothing.
    const predecessors = (number: number): number[] =>
      graph.predecessors(preorder[number]).map((node) => numbers.get(node) ?? number);
    this.root = graph.root;
    this.nodes = preorder;
    this.numbers = numbers;
    this.parents = immediateDominators(parents, predecessors);
    this.childLists = preorder.map(() => []);
    this.sizes = preorder.map(() => 1);

    for (let n = preorder.length - 1; n > 0; n--) this.sizes[this.parents[n]] += this.sizes[n];
    const nextPlace = [1];
    for (let n = 1; n < preorder.length; n++) {
      const parent = this.parents[n];
      this.childLists[parent].push(preorder[n]);
      this.depths[n] = this.depths[parent] + 1;
      this.places[n] = nextPlace[parent];
      nextPlace[parent] += this.sizes[n];
      nextPlace[n] = this.places[n] + 1;
    }
  }

  /** How many nodes are reachable. */
  get size(): number {
    return this.nodes.length;
  }

  isReachable(node: Node): boolean {
    return this.numbers.has(node);
  }

  /** The immediate dominator. The root and unreachable nodes have none. */
  parent(node: Node): Node | undefined {
    const number = this.numbers.get(node);
    return number ? this.nodes[this.parents[number]] : undefined;
  }

  /** In the order that a depth-first search of the graph reaches them, as in LLVM. */
  children(node: Node): readonly Node[] {
    return this.childLists[this.numbers.get(node) ?? -1] ?? [];
  }

  /** 0 for the root, and -1 for an unreachable node. */
  depth(node: Node): number {
    return this.depths[this.numbers.get(node) ?? -1] ?? -1;
  }

  /** Every reachable node, each before those it dominates. */
  preorder(): Node[] {
    const order = [...this.nodes];
    this.nodes.forEach((node, number) => (order[this.places[number]] = node));
    return order;
  }

  /** A node dominates itself. No path reaches an unreachable node, so everything dominates it. */
  dominates(a: Node, b: Node): boolean {
    const upper = this.numbers.get(a);
    const lower = this.numbers.get(b);
    if (upper === undefined || lower === undefined) return lower === undefined;
    const offset = this.places[lower] - this.places[upper];
    return offset >= 0 && offset < this.sizes[upper];
  }

  /** @internal The first and last place, in preorder, of the nodes that it dominates. */
  spanOf(node: Node): readonly [number, number] | undefined {
    const number = this.numbers.get(node);
    if (number === undefined) return undefined;
    return [this.places[number], this.places[number] + this.sizes[number] - 1];
  }

  strictlyDominates(a: Node, b: Node): boolean {
    return a !== b && this.dominates(a, b);
  }

  nearestCommonDominator(a: Node, b: Node): Node {
    let candidate = this.isReachable(a) ? a : b;
    while (!this.dominates(candidate, b)) candidate = this.parent(candidate) ?? this.root;
    return candidate;
  }
}

function immediateDominators(
  searchParents: readonly number[],
  predecessors: (node: number) => readonly number[],
): number[] {
  const count = searchParents.length;
  const semi = searchParents.map((_, node) => node);
  // A forest of the nodes done so far. `best[n]` has the lowest `semi` from n up to its ancestor.
  const ancestors = [...searchParents];
  const best = [...semi];

  /** The lowest semidominator on the way up from `node` through nodes later than `limit`. */
  const lowestAbove = (node: number, limit: number): number => {
    if (node <= limit || ancestors[node] <= limit) return semi[best[node]];
    const path: number[] = [];
    for (let at = node; at > limit && ancestors[at] > limit; at = ancestors[at]) path.push(at);
    // Shorten the path, so that the next search over it takes one step.
    for (const at of path.toReversed()) {
      const above = ancestors[at];
      if (semi[best[above]] < semi[best[at]]) best[at] = best[above];
      ancestors[at] = ancestors[above];
    }
    return semi[best[node]];
  };

  for (let node = count - 1; node > 0; node--) {
    for (const from of predecessors(node)) {
      semi[node] = Math.min(semi[node], lowestAbove(from, node));
    }
  }
  const dominators = [...searchParents];
  for (let node = 1; node < count; node++) {
    while (dominators[node] > semi[node]) dominators[node] = dominators[dominators[node]];
  }
  return dominators;
}
