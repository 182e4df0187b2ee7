/**
 * Graphs may come from a worker in which a stranger's pass has run. Whatever is not text in them
 * ends up in DOT, in class names or as an index, so it must be what the protocol says it is.
 */
import * as v from 'valibot';
import type { Graph, Graphs } from '../../graph/protocol';

const Text = v.optional(v.string());
const Flag = v.optional(v.boolean());
const Texts = v.array(v.string());
const Count = v.pipe(v.number(), v.integer(), v.minValue(0));
const Change = v.optional(v.picklist(['added', 'removed', 'changed']));
const Source = v.optional(v.object({ first: Count, last: Count }));
const Facts = v.tuple([Texts, Texts]);

const GraphSchema = v.object({
  nodes: v.array(
    v.object({
      id: Count,
      name: Text,
      title: v.string(),
      lines: v.array(
        v.object({ text: v.string(), isChanged: Flag, tag: Text, sourceLine: v.optional(Count) }),
      ),
      remark: Text,
      isFaint: Flag,
      change: Change,
      source: Source,
      group: v.optional(Count),
      parent: v.optional(Count),
      frontier: v.optional(v.array(Count)),
    }),
  ),
  edges: v.array(
    v.object({
      from: Count,
      to: Count,
      label: Text,
      kind: v.picklist(['plain', 'faint', 'back', 'tree', 'upward', 'inlined']),
      change: Change,
    }),
  ),
  groups: v.array(v.object({ label: v.string(), parent: v.optional(Count) })),
  isSideways: Flag,
  listing: v.array(v.object({ text: v.string(), node: v.optional(Count), isChanged: Flag })),
});

const FlowSchema = v.object({
  titles: v.tuple([v.string(), v.string()]),
  start: v.array(Facts),
  worklist: v.array(Count),
  steps: v.array(
    v.object({
      node: Count,
      added: v.array(Count),
      updates: v.array(v.object({ node: Count, facts: Facts })),
      sentence: v.string(),
    }),
  ),
  opening: v.string(),
  conclusion: v.string(),
  variables: v.optional(Texts),
  variable: Text,
});

const GraphsSchema = v.object({
  subject: v.string(),
  before: v.optional(GraphSchema),
  after: v.optional(GraphSchema),
  hasChanges: v.boolean(),
  functions: v.array(v.object({ name: v.string(), source: Source })),
  flow: v.optional(FlowSchema),
  problem: Text,
});

function staysInside({ nodes, edges, groups, listing }: Graph, { flow }: Graphs): boolean {
  const namedNodes = [
    nodes.flatMap(({ parent, frontier = [] }) => [parent, ...frontier]),
    edges.flatMap(({ from, to }) => [from, to]),
    listing.map(({ node }) => node),
    flow?.worklist,
    flow?.steps.flatMap((step) => [step.node, ...step.added, ...step.updates.map((u) => u.node)]),
  ].flat();
  return (
    namedNodes.every((node = -1) => node < nodes.length) &&
    nodes.every(({ group = -1 }) => group < groups.length) &&
    groups.every(({ parent = -1 }, at) => parent < at) &&
    (!flow || flow.start.length === nodes.length)
  );
}

/** Throws if the answer is malformed. */
export function checkedGraphs(answer: unknown): Graphs {
  const graphs: Graphs = v.parse(GraphsSchema, answer);
  const isSound = [graphs.before, graphs.after].every((side) => !side || staysInside(side, graphs));
  if (!isSound) throw new Error('the graph names a part that it does not have');
  return graphs;
}
