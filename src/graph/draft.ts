/** A graph of one version of the code, and how it is compared with that of another. */
import { alignLines, isChange } from '../diff/align';
import { hideClutter } from '../diff/hide';
import type { Line } from '../diff/listing';
import type { Graph, GraphEdge, GraphLine, GraphNode, LineRange } from './protocol';

export interface DraftNode extends Omit<GraphNode, 'lines' | 'change' | 'source'> {
  /** The printed lines that it stands for, a block's label included. */
  readonly lines: readonly Line[];
}

export interface Draft extends Pick<Graph, 'edges' | 'groups' | 'isSideways'> {
  readonly nodes: readonly DraftNode[];
  readonly listing: readonly Line[];
  /** Set if the lines of a node belong only in the listing. */
  readonly hasOnlyTitles?: boolean;
  /** By the id of an instruction or a block. */
  readonly tags?: ReadonlyMap<number, string>;
}

const MAX_LINE_LENGTH = 200;

/** The lines with nothing but what they compute, by their keys. */
function briefTexts(lines: readonly Line[]): Map<Line['key'], string> {
  const brief = hideClutter({ lines }, ['debugInfo', 'metadata', 'attributes']).lines;
  return new Map(
    brief.map(({ key, text }) => {
      const bare = text.replace(/^ {2}|, align \d+$/g, '');
      return [key, bare.length > MAX_LINE_LENGTH ? `${bare.slice(0, MAX_LINE_LENGTH)}…` : bare];
    }),
  );
}

function differingLines(own: readonly Line[], other: readonly Line[]): Set<Line | undefined> {
  const sections = { before: { lines: own }, after: { lines: other } };
  const pairs = alignLines(sections, 'identity').filter(isChange);
  // A line that only the other side has is `undefined` here.
  return new Set(pairs.map(({ before }) => before));
}

function edgeKey({ nodes }: Draft, { from, to, kind, label }: GraphEdge): string {
  return [nodes[from].id, nodes[to].id, kind, label].join();
}

/** Marks what `other` does not have as `missing`. Compared with itself, a draft gets no marks. */
export function finish(
  draft: Draft,
  other: Draft,
  missing: 'added' | 'removed',
  sources: ReadonlyMap<number, LineRange>,
): Graph {
  const twins = new Map(other.nodes.map((node) => [node.id, node]));
  const brief = briefTexts(draft.listing);
  const changedLines = new Set<Line | undefined>();
  const nodes = draft.nodes.map((node): GraphNode => {
    const twin = twins.get(node.id);
    const differing = differingLines(node.lines, twin?.lines ?? []);
    for (const line of differing) changedLines.add(line);
    const shown = draft.hasOnlyTitles ? [] : node.lines.filter(({ isLabel }) => !isLabel);
    const lines = shown.map((line): GraphLine => ({
      text: brief.get(line.key) ?? '',
      isChanged: differing.has(line),
      tag: draft.tags?.get(line.ownerId),
      sourceLine: sources.get(line.ownerId)?.first,
    }));
    const heading = node.lines.some(({ isLabel }) => isLabel) && draft.tags?.get(node.id);
    if (heading) lines.unshift({ text: `; ${heading}`, isChanged: false });
    const change = differing.size > 0 ? 'changed' : undefined;
    return { ...node, lines, change: twin ? change : missing, source: sources.get(node.id) };
  });

  const otherEdges = new Set(other.edges.map((edge) => edgeKey(other, edge)));
  const edges = draft.edges.map((edge) =>
    edge.kind === 'inlined' || otherEdges.has(edgeKey(draft, edge))
      ? edge
      : { ...edge, change: missing },
  );
  const owners = new Map(draft.nodes.flatMap(({ lines }, at) => lines.map((line) => [line, at])));
  const listing = draft.listing.map((line) => {
    const tag = line.text !== '' && draft.tags?.get(line.ownerId);
    const text = tag ? `${line.text} ; ${tag}` : line.text;
    return { text, node: owners.get(line), isChanged: changedLines.has(line) };
  });
  return { nodes, edges, groups: draft.groups, isSideways: draft.isSideways, listing };
}
