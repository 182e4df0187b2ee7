/** The selected node. The work holds its name, for links; its id finds it on both sides. */
import { create } from 'zustand';
import type { GraphNode } from '../../graph/protocol';
import type { Scene } from './scene';
import { showFunction } from '../view';
import { updateWork, useWork } from '../work';

/** What was clicked. A store has no name, and `%5` may be another block on the other side. */
const usePicked = create<{ id?: number; name?: string }>(() => ({}));

function fieldOf({ kind }: Scene): 'block' | 'variable' {
  return kind === 'def-use' || kind === 'calls' ? 'variable' : 'block';
}

function nodesOf({ drawings }: Scene): GraphNode[] {
  return drawings.flatMap(({ graph }) => graph.nodes);
}

export function useSelectedNode(scene: Scene): GraphNode | undefined {
  const name = useWork(({ work }) => work[fieldOf(scene)]);
  const picked = usePicked();
  const nodes = nodesOf(scene);
  const clicked = picked.name === name ? nodes.find(({ id }) => id === picked.id) : undefined;
  return clicked ?? nodes.find((node) => name !== undefined && node.name === name);
}

export function selectNode(scene: Scene, id: number | undefined): void {
  const name = nodesOf(scene).find((node) => node.id === id)?.name;
  usePicked.setState({ id, name });
  updateWork({ [fieldOf(scene)]: name });
}

/** The line that was chosen in a function whose graph is on its way. */
let awaitedLine: number | undefined;

/** Selects what a line of the input belongs to. If that is in another function, goes there. */
export function selectLine(scene: Scene, line: number): void {
  const holdsLine = ({ source }: Pick<GraphNode, 'source'>): boolean =>
    source !== undefined && source.first <= line && line <= source.last;
  const node = nodesOf(scene).find(holdsLine);
  if (node) return selectNode(scene, node.id);
  const name = scene.functions.find(holdsLine)?.name;
  if (name === undefined || name === scene.subject) return;
  awaitedLine = line;
  showFunction(name);
}

export function selectAwaitedLine(scene: Scene): void {
  const line = awaitedLine;
  awaitedLine = undefined;
  if (line !== undefined) selectLine(scene, line);
}
