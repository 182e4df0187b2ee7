/** The selected node. The work holds its name, so that a link can; its id finds it on both sides. */
import { create } from 'zustand';
import type { GraphNode } from '../graph/protocol';
import type { Scene } from './graph';
import { updateWork, useWork } from './work';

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

/** Selects what a line of the input belongs to, if that is drawn. */
export function selectLine(scene: Scene, line: number): void {
  const node = nodesOf(scene).find(
    ({ source }) => source && source.first <= line && line <= source.last,
  );
  if (node) selectNode(scene, node.id);
}
