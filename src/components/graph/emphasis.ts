/** What stands out on a graph: what follows from the selected block, or from a step of a flow. */
import { enumerated } from '../../core/support/words';
import type { Facts, Flow, FlowStep, Graph } from '../../graph/protocol';
import type { GraphKind } from '../../link/graph-fields';

const MAX_NAMED = 12;

/** Each is said in words too, on its node or under the graph, so colour is not the only sign. */
export type Role = 'dominated' | 'post-dominated' | 'frontier' | 'visited' | 'next' | 'phi';

/** The nodes below one in the graph's tree. */
function descendantsOf({ nodes }: Graph, root: number): number[] {
  const children = nodes.map((): number[] => []);
  nodes.forEach(({ parent }, at) => parent !== undefined && children[parent].push(at));
  const found = new Set(children[root]);
  for (const at of found) for (const child of children[at]) found.add(child);
  return [...found].toSorted((a, b) => a - b);
}

export function rolesAround(kind: GraphKind, graph: Graph, selected: number): Map<number, Role> {
  if (selected < 0) return new Map();
  const below = kind === 'post-dominators' ? 'post-dominated' : 'dominated';
  const roles = new Map<number, Role>(descendantsOf(graph, selected).map((at) => [at, below]));
  if (kind !== 'frontier') return roles;
  for (const at of graph.nodes[selected].frontier ?? []) roles.set(at, 'frontier');
  return roles;
}

/** The same in words, for the kinds of graph that have something to say of a block. */
export function sentenceAbout(kind: GraphKind, graph: Graph, selected: number): string | undefined {
  if (kind !== 'dominators' && kind !== 'post-dominators' && kind !== 'frontier') return undefined;
  const { nodes } = graph;
  const { title, parent, frontier = [], remark } = nodes[selected];
  const prefix = kind === 'post-dominators' ? 'post-' : '';
  if (remark === 'unreachable' && !prefix) return `No path leads to ${title}.`;
  const named = (positions: readonly number[]): string =>
    enumerated(
      positions.map((at) => nodes[at].title),
      MAX_NAMED,
    );
  const below = descendantsOf(graph, selected);
  const reach = `${title} strictly ${prefix}dominates ${named(below) || 'no block'}.`;
  if (kind === 'frontier') return `${reach} Its frontier is ${named(frontier) || 'empty'}.`;
  if (parent === undefined) return `${reach} It is the root.`;
  return `${reach} Its immediate ${prefix}dominator is ${named([parent])}.`;
}

/** Where a flow stands after some of its steps. */
export interface FlowState {
  readonly flow: Flow;
  readonly stepCount: number;
  readonly last?: FlowStep;
  readonly facts: readonly Facts[];
  /** As they were before the last step. */
  readonly previous: readonly Facts[];
  readonly worklist: readonly number[];
}

export function flowAfter(flow: Flow, wanted: number): FlowState {
  const steps = flow.steps.slice(0, wanted);
  const facts = [...flow.start];
  let previous = flow.start;
  steps.forEach(({ updates }, index) => {
    if (index === steps.length - 1) previous = [...facts];
    for (const update of updates) facts[update.node] = update.facts;
  });
  // Each step has taken one block from the front of the queue.
  const worklist = [...flow.worklist, ...steps.flatMap(({ added }) => added)].slice(steps.length);
  return { flow, stepCount: steps.length, last: steps.at(-1), facts, previous, worklist };
}

export function rolesIn({ flow, facts, last, worklist }: FlowState): Map<number, Role> {
  const roles = new Map<number, Role>();
  if (worklist.length > 0) roles.set(worklist[0], 'next');
  if (flow.variable)
    facts.forEach(([defines], at) => defines.includes('phi') && roles.set(at, 'phi'));
  if (last && worklist.length > 0) roles.set(last.node, 'visited');
  return roles;
}
