/** Graphviz's language. Nodes are named by position, so the user's text is only in labels. */
import type { Change, Graph, GraphEdge, GraphNode, Panel, Shape } from './protocol';

type Attributes = Readonly<Record<string, string | number | undefined>>;

const POINTS_PER_INCH = 72;
const SIDEWAYS = { rankdir: 'LR', nodesep: 0.15, ranksep: 0.45 };
const COLOURS: Readonly<Record<Change, string>> = {
  added: 'darkgreen',
  removed: 'firebrick',
  changed: 'darkorange3',
};
const EDGE_STYLES: Readonly<Record<GraphEdge['kind'], Attributes>> = {
  plain: {},
  faint: { color: 'gray60' },
  back: { penwidth: 2 },
  tree: { penwidth: 2, color: 'navy' },
  upward: { penwidth: 2, color: 'navy', dir: 'back' },
  inlined: { penwidth: 2, color: 'navy', style: 'dotted' },
};

/** In a label, a backslash starts a command such as `\N`, and an ampersand an entity. */
function escaped(text: string): string {
  return text.replace(/[\\"]/g, '\\$&').replaceAll('&', '&amp;');
}

/** The values must be escaped already. */
function listOf(attributes: Attributes): string {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  return `[${given.map(([name, value]) => `${name}="${value}"`).join(', ')}]`;
}

function statementsOf(
  prefix: string,
  { nodes, edges, groups }: Shape | Graph,
  attributesOf: (node: number) => Attributes,
): string[] {
  const statements = nodes.map((_, at) => `${prefix}${at} ${listOf(attributesOf(at))}`);
  const members = groups.map((): string[] => []);
  nodes.forEach(({ group }, at) => group !== undefined && members[group].push(`${prefix}${at}`));
  // A group comes after its parent, so going backward finishes each before it is needed.
  for (let at = groups.length - 1; at >= 0; at--) {
    const { label, parent } = groups[at];
    const inside = `graph ${listOf({ label: escaped(label) })} ${members[at].join(' ')}`;
    const owner = parent === undefined ? statements : members[parent];
    owner.push(`subgraph cluster_${prefix}${at} { ${inside} }`);
  }
  edges.forEach(({ from, to, label, kind, change }, at) => {
    const attributes = {
      id: `${prefix}e${at}`,
      label: label ? escaped(` ${label} `) : undefined,
      ...EDGE_STYLES[kind],
      ...(change && { color: COLOURS[change], style: change === 'removed' ? 'dashed' : 'bold' }),
    };
    statements.push(`${prefix}${from} -> ${prefix}${to} ${listOf(attributes)}`);
  });
  return statements;
}

function digraphOf(settings: Attributes, statements: readonly string[]): string {
  const font = { fontname: 'Courier', fontsize: 12 };
  const placing = { labeljust: 'l', newrank: 'true', nodesep: 0.35, ranksep: 0.35 };
  const defaults = [
    `graph ${listOf({ ...font, ...placing, ...settings })}`,
    `node ${listOf({ ...font, shape: 'box' })}`,
    `edge ${listOf(font)}`,
  ];
  return `digraph {\n${[...defaults, ...statements].map((line) => `  ${line}\n`).join('')}}\n`;
}

/** Past this many edges, a good enough layout soon is better than the best one late. */
const MAX_EDGES_PERFECTED = 300;

/** Empty boxes of the given sizes, for the page to fill. Node 0 is `n0`, and edge 0 is `ne0`. */
export function dotOfShape(shape: Shape): string {
  const effort = shape.edges.length > MAX_EDGES_PERFECTED ? { nslimit: 2, mclimit: 0.3 } : {};
  const statements = statementsOf('n', shape, (at) => ({
    label: '',
    fixedsize: 'true',
    width: shape.nodes[at].width / POINTS_PER_INCH,
    height: shape.nodes[at].height / POINTS_PER_INCH,
  }));
  return digraphOf({ ...effort, ...(shape.isSideways && SIDEWAYS) }, statements);
}

function attributesOfNode(node: GraphNode, at: number, { showsLines, sets }: Panel): Attributes {
  const { title, remark, change, isFaint } = node;
  const remarks = [remark, change].filter(Boolean).join(', ');
  const [top, bottom] = [0, 1].map((end) =>
    sets && !isFaint ? [`${sets.titles[end]} = {${sets.facts[at][end].join(', ')}}`] : [],
  );
  const lines = (showsLines ? node.lines : []).map(({ text, tag, isChanged }) => {
    return `${isChanged ? '*' : ' '} ${text}${tag ? `  ; ${tag}` : ''}`;
  });
  const rows = [remarks ? `${title} (${remarks})` : title, ...top, ...lines, ...bottom];
  return {
    label: rows.map((row) => `${escaped(row)}\\l`).join(''),
    color: change && COLOURS[change],
    style: isFaint ? 'dashed' : undefined,
  };
}

/** A file for `dot`, with the graphs side by side. */
export function dotOfPanels(panels: readonly Panel[]): string {
  const statements = panels.flatMap((panel, number) => {
    const prefix = `g${number}n`;
    const { nodes } = panel.graph;
    const inside = statementsOf(prefix, panel.graph, (at) =>
      attributesOfNode(nodes[at], at, panel),
    );
    return [
      `subgraph cluster_g${number} {`,
      `  graph ${listOf({ label: escaped(panel.title) })}`,
      ...inside.map((line) => `  ${line}`),
      '}',
    ];
  });
  return digraphOf(panels.some(({ graph }) => graph.isSideways) ? SIDEWAYS : {}, statements);
}
