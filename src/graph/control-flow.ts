/** The control-flow graph, bare and with each overlay. A block's node has its place in the text. */
import { dominanceFrontiers } from '../core/analysis/dataflow/phi-placement';
import { dominatorTree } from '../core/analysis/dominators';
import { searchBlocks } from '../core/analysis/graph-order';
import { LoopForest, type Loop } from '../core/analysis/loops';
import { ScalarEvolution } from '../core/analysis/scalar-evolution';
import { tripCountFrom } from '../core/analysis/scalar-evolution/counts';
import { textOf } from '../core/analysis/scalar-evolution/spelling';
import { EXIT, postDominatorTree, type PostNode } from '../core/analysis/post-dominators';
import type { BasicBlock } from '../core/ir/block';
import type { IRFunction } from '../core/ir/function';
import type { Instruction } from '../core/ir/instruction';
import { present } from '../core/support/invariant';
import type { Draft } from './draft';
import type { Printed } from './printed';
import type { GraphEdge } from './protocol';

/** The id of a node that stands for no value. */
export const NO_VALUE = 0;

const MAX_CASES_NAMED = 4;

/** Tells the position of each item. */
export function positionsIn<T>(items: readonly T[]): (item: T) => number {
  const positions = new Map(items.map((item, index) => [item, index]));
  return (item) => present(positions.get(item), 'a node of the graph');
}

/** When each successor is taken. */
function conditionsOf(terminator: Instruction, printed: Printed): readonly string[] {
  switch (terminator.opcode) {
    case 'br':
      return terminator.condition ? ['true', 'false'] : [];
    case 'switch':
      return ['default', ...terminator.cases.map(({ value }) => printed.labels.of(value))];
    case 'invoke':
      return ['normal', 'unwind'];
    case 'callbr':
      return terminator.successors.map((_, index) => (index === 0 ? 'normal' : 'indirect'));
    case 'cleanupret':
      return ['unwind'];
    case 'catchswitch': {
      const handlers = terminator.successors.map(() => 'catch');
      return terminator.details.hasUnwindDestination ? handlers.with(0, 'unwind') : handlers;
    }
    default:
      return [];
  }
}

/** Cases that go to one block share one edge. */
function labelledSuccessors(block: BasicBlock, printed: Printed): [BasicBlock, string][] {
  const conditions = conditionsOf(block.terminator, printed);
  const byTarget = new Map(block.successors.map((successor) => [successor, [] as string[]]));
  block.successors.forEach((successor, index) => {
    if (index < conditions.length) byTarget.get(successor)?.push(conditions[index]);
  });
  return Array.from(byTarget, ([successor, all]) => {
    const rest = all.length > MAX_CASES_NAMED ? ` and ${all.length - MAX_CASES_NAMED} more` : '';
    return [successor, all.slice(0, MAX_CASES_NAMED).join(', ') + rest];
  });
}

export function controlFlowGraph(fn: IRFunction, printed: Printed): Draft {
  const { blocks } = fn;
  const positionOf = positionsIn(blocks);
  const tree = dominatorTree(fn);
  const nodes = blocks.map((block) => {
    const name = printed.labels.of(block);
    const lines = [block, ...block.instructions].flatMap((value) => printed.linesOf(value));
    const isFaint = !tree.isReachable(block);
    const remark = isFaint ? 'unreachable' : undefined;
    return { id: block.id, name, title: name, lines, isFaint, remark };
  });
  const edges = blocks.flatMap((block, from) =>
    labelledSuccessors(block, printed).map(([successor, label]): GraphEdge => {
      return { from, to: positionOf(successor), label, kind: 'plain' };
    }),
  );
  return { nodes, edges, groups: [], listing: printed.listingOf(fn) };
}

function faint(edges: readonly GraphEdge[]): GraphEdge[] {
  return edges.map((edge) => ({ ...edge, kind: 'faint' }));
}

/** Each block knows its immediate dominator and its frontier. The page chooses what to show. */
export function frontierGraph(fn: IRFunction, printed: Printed): Draft {
  const graph = controlFlowGraph(fn, printed);
  const { blocks } = fn;
  const positionOf = positionsIn(blocks);
  const tree = dominatorTree(fn);
  const frontiers = dominanceFrontiers(fn);
  const nodes = graph.nodes.map((node, at) => {
    const parent = tree.parent(blocks[at]);
    const frontier = [...(frontiers.get(blocks[at]) ?? [])].map(positionOf);
    return { ...node, parent: parent && positionOf(parent), frontier };
  });
  return { ...graph, nodes };
}

export function dominatorGraph(fn: IRFunction, printed: Printed): Draft {
  return withDominatorEdges(frontierGraph(fn, printed));
}

/** Draws the tree that the nodes' parents make over the control flow. */
export function withDominatorEdges(graph: Draft): Draft {
  const treeEdges = graph.nodes.flatMap(({ parent }, to): GraphEdge[] =>
    parent === undefined ? [] : [{ from: parent, to, kind: 'tree' }],
  );
  return { ...graph, edges: [...faint(graph.edges), ...treeEdges] };
}

export function postDominatorGraph(fn: IRFunction, printed: Printed): Draft {
  const graph = controlFlowGraph(fn, printed);
  const { blocks } = fn;
  const positionOf = positionsIn<PostNode>([...blocks, EXIT]);
  const tree = postDominatorTree(fn);
  const parents = blocks.map((block) => positionOf(tree.parent(block) ?? EXIT));
  const nodes = graph.nodes.map((node, at) => ({ ...node, parent: parents[at] }));
  const treeEdges = parents.map((to, from): GraphEdge => ({ from, to, kind: 'upward' }));
  return {
    ...graph,
    nodes: [...nodes, { id: NO_VALUE, title: 'the end', lines: [], isFaint: true }],
    edges: [...faint(graph.edges), ...treeEdges],
  };
}

const MAX_COUNT_LENGTH = 48;
/** A larger bound only says how wide the counter is. */
const MAX_TELLING_BOUND = 4096n;

/** How often the header runs, as far as scalar evolution can tell. */
function tripsOf(se: ScalarEvolution, loop: Loop, printed: Printed): string {
  const { exact, constantMax } = se.countsOf(loop);
  if (exact?.constant !== undefined) return `: trip count ${exact.constant + 1n}`;
  const text =
    exact &&
    textOf(tripCountFrom(se, exact, exact.width), (value) => printed.labels.of(value), false);
  if (text && text.length <= MAX_COUNT_LENGTH) return `: trip count ${text}`;
  return constantMax !== undefined && constantMax < MAX_TELLING_BOUND
    ? `: trip count at most ${constantMax + 1n}`
    : '';
}

export function loopGraph(fn: IRFunction, printed: Printed): Draft {
  const graph = controlFlowGraph(fn, printed);
  const { blocks } = fn;
  const forest = new LoopForest(fn);
  const loops = forest.innermostFirst().toReversed();
  const groupOf = positionsIn(loops);
  const se = new ScalarEvolution(fn, forest);
  const groups = loops.map((loop) => ({
    label: `loop ${printed.labels.of(loop.header)}${tripsOf(se, loop, printed)}`,
    parent: loop.parent && groupOf(loop.parent),
  }));
  const preheaders = new Set(loops.map(({ preheader }) => preheader));
  const latches = new Set(loops.flatMap((loop) => loop.latches));
  const nodes = graph.nodes.map((node, at) => {
    const block = blocks[at];
    const loop = forest.loopOf(block);
    const roles = [
      loop?.header === block && 'header',
      latches.has(block) && 'latch',
      preheaders.has(block) && 'preheader',
    ];
    const remark = node.remark ?? roles.filter(Boolean).join(', ');
    return { ...node, remark, group: loop && groupOf(loop) };
  });

  // An edge that closes a cycle is a back edge only if its target dominates its source.
  const tree = dominatorTree(fn);
  const closing = new Set(searchBlocks(fn).backEdges.map(([a, b]) => `${a.id} ${b.id}`));
  const edges = graph.edges.map((edge): GraphEdge => {
    const [from, to] = [blocks[edge.from], blocks[edge.to]];
    if (!closing.has(`${from.id} ${to.id}`)) return edge;
    const isBack = tree.dominates(to, from);
    const label = [edge.label, isBack ? 'back' : 'irreducible'].filter(Boolean).join(', ');
    return { ...edge, label, kind: isBack ? 'back' : 'plain' };
  });
  return { ...graph, nodes, edges, groups };
}
