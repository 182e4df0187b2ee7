/**
 * Tarjan's algorithm for strongly connected components: the largest groups of nodes in which each
 * can reach all the others. A component comes after all those that it can reach, and begins with
 * the node by which the search entered it.
 */
export function stronglyConnectedComponents<Node>(
  roots: Iterable<Node>,
  successorsOf: (node: Node) => Iterable<Node>,
): Node[][] {
  interface Visit {
    readonly node: Node;
    readonly number: number;
    /** The lowest number that it can reach among the nodes that are in no component yet. */
    lowest: number;
    readonly successors: Iterator<Node>;
  }
  const components: Node[][] = [];
  const visits = new Map<Node, Visit>();
  const path: Visit[] = [];
  const finished: Visit[] = [];
  const enter = (node: Node): void => {
    const successors = successorsOf(node)[Symbol.iterator]();
    const visit = { node, number: visits.size, lowest: visits.size, successors };
    visits.set(node, visit);
    path.push(visit);
  };
  const leave = (visit: Visit): void => {
    path.pop();
    finished.push(visit);
    const parent = path.at(-1);
    if (parent) parent.lowest = Math.min(parent.lowest, visit.lowest);
    if (visit.lowest < visit.number) return;
    const members = finished.splice(finished.findLastIndex((v) => v.number < visit.number) + 1);
    for (const member of members) member.lowest = Infinity;
    components.push(members.reverse().map(({ node }) => node));
  };

  for (const root of roots) {
    if (!visits.has(root)) enter(root);
    for (let visit = path.at(-1); visit; visit = path.at(-1)) {
      const next = visit.successors.next();
      const known = next.done ? undefined : visits.get(next.value);
      if (next.done) leave(visit);
      else if (known) visit.lowest = Math.min(visit.lowest, known.lowest);
      else enter(next.value);
    }
  }
  return components;
}
