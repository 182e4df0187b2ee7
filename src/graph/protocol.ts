/** Graphs as plain data: what the engine says of the code, and what Graphviz says of a graph. */

export type Change = 'added' | 'removed' | 'changed';

/** Lines of the input, counted from 1. */
export interface LineRange {
  readonly first: number;
  readonly last: number;
}

export interface GraphLine {
  /** Without alignments, attributes and metadata. */
  readonly text: string;
  readonly isChanged?: boolean;
  /** What an analysis calls this line. */
  readonly tag?: string;
  /** Its line in the editor. */
  readonly sourceLine?: number;
}

/** A block, a value or a function. Everything else names it by its position among the nodes. */
export interface GraphNode {
  /** The same before and after a step. */
  readonly id: number;
  /** As an operand names it. A store has no name. */
  readonly name?: string;
  readonly title: string;
  readonly lines: readonly GraphLine[];
  /** A few words beside the title, such as `unreachable`. */
  readonly remark?: string;
  /** Set for what is not code that can run here: a declaration, an unreachable block. */
  readonly isFaint?: boolean;
  readonly change?: Change;
  /** Where it is in the input, if it is there. */
  readonly source?: LineRange;
  /** The innermost group that it is in. */
  readonly group?: number;
  /** Its parent in the tree that the graph is about. */
  readonly parent?: number;
  readonly frontier?: readonly number[];
}

export interface GraphEdge {
  readonly from: number;
  readonly to: number;
  readonly label?: string;
  /** An `upward` edge belongs to a tree too, and has its arrow at `from`. */
  readonly kind: 'plain' | 'faint' | 'back' | 'tree' | 'upward' | 'inlined';
  readonly change?: Change;
}

/** A box around nodes: a loop, or the instructions of a block. It comes after its parent. */
interface GraphGroup {
  readonly label: string;
  readonly parent?: number;
}

interface ListingLine {
  readonly text: string;
  readonly node?: number;
  readonly isChanged?: boolean;
}

export interface Graph {
  readonly nodes: readonly GraphNode[];
  readonly edges: readonly GraphEdge[];
  readonly groups: readonly GraphGroup[];
  /** Whether edges lead to the right, which suits many small nodes with few levels. */
  readonly isSideways?: boolean;
  /** The code that the graph is of. */
  readonly listing: readonly ListingLine[];
}

/** What an algorithm knows of one block: two sets, shown at its top and its bottom. */
export type Facts = readonly [top: readonly string[], bottom: readonly string[]];

export interface FlowStep {
  /** The node taken from the front of the worklist. */
  readonly node: number;
  /** The nodes put at its end. */
  readonly added: readonly number[];
  readonly updates: readonly { readonly node: number; readonly facts: Facts }[];
  readonly sentence: string;
}

/** A whole run of a worklist algorithm, so that the page can step through it by itself. */
export interface Flow {
  /** What the two sets of {@link Facts} are called. */
  readonly titles: readonly [string, string];
  /** For each node. */
  readonly start: readonly Facts[];
  readonly worklist: readonly number[];
  readonly steps: readonly FlowStep[];
  readonly opening: string;
  readonly conclusion: string;
  /** For phi placement: the slots to choose from, and the one that was chosen. */
  readonly variables?: readonly string[];
  readonly variable?: string;
}

export interface Graphs {
  /** The function that the graphs are of. */
  readonly subject: string;
  /** A side is absent if it is not to be shown. Where the function has no body, it has no nodes. */
  readonly before?: Graph;
  readonly after?: Graph;
  readonly hasChanges: boolean;
  /** Those that could be drawn in its place. */
  readonly functions: readonly { readonly name: string; readonly source?: LineRange }[];
  readonly flow?: Flow;
  /** Why there is no graph, or no flow. */
  readonly problem?: string;
}

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** All that a layout depends on. */
export interface Shape extends Pick<Graph, 'edges' | 'groups' | 'isSideways'> {
  readonly nodes: readonly (Size & Pick<GraphNode, 'group'>)[];
}

export interface EdgeLayout {
  /** The start, and then three points for each Bézier curve. */
  readonly curve: readonly Point[];
  /** The arrow head runs from one end of the curve to its tip. */
  readonly arrow: { readonly base: Point; readonly tip: Point };
  readonly label?: Point;
}

/** In pixels from the top left. Each list is in the order of the shape's. */
export interface Layout extends Size {
  readonly corners: readonly Point[];
  readonly edges: readonly (EdgeLayout | undefined)[];
  readonly groups: readonly ((Point & Size) | undefined)[];
}

/** One graph of an exported file. */
export interface Panel {
  readonly title: string;
  readonly graph: Graph;
  readonly showsLines: boolean;
  /** For data flow: what the two sets are called, and what they are for each node. */
  readonly sets?: { readonly titles: readonly string[]; readonly facts: readonly Facts[] };
}
