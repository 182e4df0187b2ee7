/** The Graph tab. One worker gives the graphs that are wanted, and another lays them out. */
import { create } from 'zustand';
import type { Graph, Graphs, Layout, Panel, Shape } from '../../graph/protocol';
import type { Work } from '../../link/format';
import { isFlow, isOverlay, type GraphKind } from '../../link/graph-fields';
import { graphWorker, layoutWorker } from '../../workers/client/graph-client';
import { WorkerEnded } from '../../workers/client/worker-handle';
import type { ViewRequest } from '../../workers/engine/protocol';
import { demangled } from '../names';
import { shortened } from '../short-names';
import { boxesOf, type Box } from './boxes';
import { engine, hasRun, isStale, useResults } from '../results';
import { useView } from '../view';
import { updateWork, useWork, type WorkState } from '../work';
import { tracedWork } from '../clang/made';
import type { Moment } from '../../workers/graph/protocol';

export type Side = NonNullable<Work['graphSide']>;

/** One graph, ready to be drawn. */
export interface Drawing {
  readonly side: Side;
  readonly graph: Graph;
  readonly boxes: readonly Box[];
  readonly layout: Layout;
}

export interface Scene extends Graphs {
  readonly kind: GraphKind;
  /** That of the work that it was drawn for. */
  readonly edition: number;
  /** The step or the comparison that it shows. */
  readonly shown: Pick<ViewRequest, 'rewrite' | 'compare'> & { readonly title?: string };
  readonly showsLines: boolean;
  readonly drawings: readonly Drawing[];
  /** Set in place of drawings: the size of a graph that is laid out only if the user asks. */
  readonly daunting?: { readonly nodes: number; readonly edges: number };
}

interface GraphState {
  readonly isBusy: boolean;
  readonly scene?: Scene;
  readonly error?: string;
  /** The function and kind of graph that the user wants to see however long it takes. */
  readonly insisted?: string;
}

export const useGraph = create<GraphState>(() => ({ isBusy: false }));

/** Graphviz takes about a second over this many edges. */
const MAX_EDGES_UNASKED = 500;
/** The edges of a tree cross many rows of blocks, which takes far longer. */
const TREE_EDGE_WEIGHT = 5;
/** A worker that has been at an outdated request for this long is ended, and not waited for. */
const PATIENCE_MS = 1500;

/** The last few layouts. Most edits, and stepping back and forth, need no new one. */
const layouts = new Map<string, Layout>();
const LAYOUTS_KEPT = 8;

async function layOut(shape: Shape): Promise<Layout> {
  const key = JSON.stringify(shape);
  const layout = layouts.get(key) ?? (await layoutWorker.call((remote) => remote.layOut(shape)));
  layouts.set(key, layout);
  for (const old of [...layouts.keys()].slice(0, -LAYOUTS_KEPT)) layouts.delete(old);
  return layout;
}

/** A longer function shows only names until the user asks, so that they stay legible. */
function mostLinesShown(kind: GraphKind): number {
  if (isOverlay(kind) || kind === 'def-use') return 0;
  // It has nothing to show but beside the instructions.
  if (kind === 'memory-ssa') return Infinity;
  return isFlow(kind) ? 24 : 40;
}

function effortOf({ edges }: Graph): number {
  const weights = edges.map(({ kind }) =>
    ['tree', 'upward'].includes(kind) ? TREE_EDGE_WEIGHT : 1,
  );
  return weights.reduce((a, b) => a + b, 0);
}

const MAX_TITLE_LENGTH = 40;

async function withSourceNames(graph: Graph): Promise<Graph> {
  const names = await demangled(graph.nodes.map(({ title }) => title));
  const nodes = graph.nodes.map((node, at) => {
    return { ...node, title: shortened(names[at], MAX_TITLE_LENGTH) };
  });
  return { ...graph, nodes };
}

async function sceneOf(
  graphs: Graphs,
  kind: GraphKind,
  { work, edition }: WorkState,
  shown: Scene['shown'],
): Promise<Scene> {
  const sides = (['before', 'after'] as const).flatMap((side) => {
    const graph = graphs[side];
    return graph ? [{ side, graph }] : [];
  });
  const most = (count: (graph: Graph) => number): number =>
    Math.max(0, ...sides.map(({ graph }) => count(graph)));
  const suitsLines = most(({ listing }) => listing.length) <= mostLinesShown(kind);
  const showsLines = work.graphDetail ? work.graphDetail === 'instructions' : suitsLines;
  const scene = { ...graphs, kind, edition, shown, showsLines, drawings: [] };

  const size = {
    nodes: most(({ nodes }) => nodes.length),
    edges: most(({ edges }) => edges.length),
  };
  const isInsisted = useGraph.getState().insisted === `${kind} ${graphs.subject}`;
  if (most(effortOf) > MAX_EDGES_UNASKED && !isInsisted) return { ...scene, daunting: size };

  const drawings = sides.map(async ({ side, graph: plain }): Promise<Drawing> => {
    const graph = kind === 'calls' ? await withSourceNames(plain) : plain;
    const boxes = boxesOf(graph.nodes, showsLines, graphs.flow);
    const nodes = boxes.map(({ width, height }, at) => {
      return { width, height, group: graph.nodes[at].group };
    });
    const { edges, groups, isSideways } = graph;
    const layout = await layOut({ nodes, edges, groups, isSideways });
    return { side, graph, boxes, layout };
  });
  return { ...scene, drawings: await Promise.all(drawings) };
}

/** The last that the engine has handed over. Another kind of graph needs no new ones. */
let handed: { readonly key: string; readonly modules: Moment['modules'] } | undefined;

async function modulesFor({
  step,
  invocation,
  rewrite,
  compareWith,
}: Moment): Promise<Moment['modules']> {
  const [place, isComparison] = [{ step, invocation, rewrite }, compareWith !== undefined];
  const key = JSON.stringify([place, isComparison, useResults.getState().revision]);
  if (handed?.key === key) return handed.modules;
  const modules = await engine.ask((remote) => remote.modulesAt(place, isComparison));
  if (modules) handed = { key, modules };
  return modules;
}

function endWorkers(): void {
  graphWorker.end();
  layoutWorker.end();
}

let latestJob = 0;
let busySince = 0;

export async function drawGraphs(): Promise<void> {
  const { request, view } = useView.getState();
  if (!request || !view || isStale(useResults.getState())) return;
  const job = ++latestJob;
  if (!useGraph.getState().isBusy) busySince = Date.now();
  if (Date.now() - busySince > PATIENCE_MS) {
    endWorkers();
    busySince = Date.now();
  }
  useGraph.setState({ isBusy: true });

  const state = useWork.getState();
  const { work } = state;
  const { source, pipeline = '', flags = '', graph: kind = 'cfg', compare } = tracedWork(work);
  const compareWith = request.compare ? compare : undefined;
  const moment = { source, pipeline, flags, ...view.focus, compareWith };
  const shown = {
    title: view.focusTitle,
    rewrite: view.focus.rewrite,
    compare: compareWith !== undefined,
  };
  const choice = { kind, function: work.function, side: work.graphSide, variable: work.variable };
  try {
    const isThere = await hasRun(moment);
    if (job !== latestJob) return;
    const modules = isThere ? await modulesFor(moment) : undefined;
    const answer = await graphWorker.call((remote) =>
      remote.graphs({ ...moment, modules }, choice),
    );
    if (job !== latestJob) return;
    const scene = answer ? await sceneOf(answer, kind, state, shown) : useGraph.getState().scene;
    if (job === latestJob) useGraph.setState({ isBusy: false, scene, error: undefined });
  } catch (error) {
    if (job !== latestJob) return;
    const cause = error instanceof WorkerEnded ? 'its worker did not start' : String(error);
    stopDrawing(`The graph could not be drawn: ${cause}.`);
  }
}

/** Draws what is wanted now, and tells whether that succeeded. Until then the scene may be old. */
export async function bringUpToDate(): Promise<boolean> {
  const { scene: old } = useGraph.getState();
  await drawGraphs();
  // A newer request may have taken over.
  if (useGraph.getState().isBusy) {
    await new Promise<void>((resolve) => {
      const stop = useGraph.subscribe(({ isBusy }) => isBusy || resolve(stop()));
    });
  }
  const { scene } = useGraph.getState();
  return scene !== old && Boolean(scene?.drawings.length);
}

export function stopDrawing(error = 'Stopped.'): void {
  latestJob++;
  endWorkers();
  useGraph.setState({ isBusy: false, scene: undefined, insisted: undefined, error });
}

export function insistOn({ kind, subject }: Scene): void {
  useGraph.setState({ insisted: `${kind} ${subject}` });
  void drawGraphs();
}

export function showGraph(graph: GraphKind): void {
  updateWork({ graph, flowStep: undefined });
}

/** Takes one step of the data flow that is shown. Says whether one is shown. */
export function walkFlow(distance: 1 | -1): boolean {
  const { tab, flowStep = 0 } = useWork.getState().work;
  const total = useGraph.getState().scene?.flow?.steps.length;
  if (tab !== 'graph' || total === undefined) return false;
  const wanted = Math.min(flowStep, total) + distance;
  updateWork({ flowStep: Math.min(Math.max(wanted, 0), total) });
  return true;
}

export function dotOf(panels: readonly Panel[]): Promise<string> {
  return layoutWorker.call((remote) => remote.dot(panels));
}
