import { useCallback, useEffect, useMemo, type ReactNode } from 'react';
import type { GraphNode, Size } from '../../graph/protocol';
import { isOverlay } from '../../link/graph-fields';
import { useChosenLine, useMarkedLines } from '../../state/cursor';
import type { Scene } from '../../state/graph/scene';
import {
  selectAwaitedLine,
  selectLine,
  selectNode,
  useSelectedNode,
} from '../../state/graph/selection';
import { useView } from '../../state/view';
import { useWork } from '../../state/work';
import { Banner } from '../controls/Banner';
import { useSizeTest } from '../controls/use-size';
import { RewriteBar } from '../passes/Reasons';
import { Canvas } from './Canvas';
import { rolesAround, rolesIn, sentenceAbout, type FlowState } from './emphasis';
import { FlowControls, FlowTable } from './FlowPanel';
import { KINDS } from './kinds';
import { Listing } from './Listing';

/** The selected node marks its lines in the editor, and the editor's cursor selects a node. */
function useEditorLink(scene: Scene, node: GraphNode | undefined): void {
  const range = node?.source;
  useEffect(() => {
    useMarkedLines.setState({ range });
    return () => useMarkedLines.setState({ range: undefined });
  }, [range]);
  useEffect(() => selectAwaitedLine(scene), [scene]);
  useEffect(() => useChosenLine.subscribe(({ line }) => line && selectLine(scene, line)), [scene]);
}

function Rewrites(): ReactNode {
  const view = useView((state) => state.view);
  if (!view?.reasons.rewriteCount) return null;
  return (
    <section className="reasons" aria-label="Reasons">
      <RewriteBar view={view} showsReason />
    </section>
  );
}

/** How to read the graph, or what it says of the selected block on each side. */
function Caption({ scene, selectedId }: { scene: Scene; selectedId?: number }): ReactNode {
  const { kind, drawings } = scene;
  const sentences = drawings.map(({ graph }) => {
    const selected = graph.nodes.findIndex(({ id }) => id === selectedId);
    return selected >= 0 && sentenceAbout(kind, graph, selected);
  });
  return (
    <div className={`graph-caption ${isOverlay(kind) ? 'tall' : ''}`} aria-live="polite">
      {sentences.some(Boolean) ? (
        sentences.map((sentence, at) => <p key={at}>{sentence}</p>)
      ) : (
        <p className="muted">{KINDS[kind].caption}</p>
      )}
    </div>
  );
}

/** Whether a wide graph needs the table of facts out of its way. flow.css has the same shares. */
function suitsTableBelow(graph: Size, { width, height }: Size): boolean {
  const scaleIn = (across: number, down: number): number =>
    Math.min((across * width) / graph.width, (down * height) / graph.height, 1);
  return scaleIn(1, 0.75) > scaleIn(0.6, 1);
}

interface Props {
  readonly scene: Scene;
  readonly titles: readonly string[];
  readonly state?: FlowState;
}

/** The drawings of a scene side by side, with what explains them. */
export function SceneView({ scene, titles, state }: Props): ReactNode {
  const showsListing = useWork(({ work }) => work.graphListing);
  const { kind, drawings } = scene;
  const { nodes } = drawings[0].graph;
  const selectedNode = useSelectedNode(scene);
  const selectedId = selectedNode?.id;
  useEditorLink(scene, selectedNode ?? (state?.last && nodes[state.last.node]));
  const select = useCallback((id?: number) => selectNode(scene, id), [scene]);
  const extent = useMemo(
    () => ({
      width: Math.max(...drawings.map(({ layout }) => layout.width)),
      height: Math.max(...drawings.map(({ layout }) => layout.height)),
    }),
    [drawings],
  );
  const [room, isTableBelow] = useSizeTest(
    useCallback((size) => suitsTableBelow(extent, size), [extent]),
  );
  const { caption, label } = KINDS[kind];

  const panels = drawings.map((drawing, at) => {
    const { graph, side } = drawing;
    const selected = graph.nodes.findIndex(({ id }) => id === selectedId);
    const onSelect = (position?: number): void =>
      select(position === undefined ? undefined : graph.nodes[position].id);
    return (
      <div key={side} className="graph-panel">
        <Canvas
          // Another graph starts with a camera of its own.
          key={`${kind} ${scene.subject} ${scene.showsLines} ${drawings.length}`}
          title={titles[at]}
          label={label}
          drawing={drawing}
          extent={extent}
          selected={selected}
          onSelect={onSelect}
          roles={state ? rolesIn(state) : rolesAround(kind, graph, selected)}
          state={state}
        />
        {showsListing && (
          <Listing label={`Listing: ${titles[at]}`} {...{ drawing, selected, onSelect }} />
        )}
      </div>
    );
  });

  return (
    <>
      {scene.problem && <Banner>{scene.problem}</Banner>}
      <div ref={room} className={`graph-panels ${state && isTableBelow ? 'table-below' : ''}`}>
        {panels}
        {state && <FlowTable {...{ state, nodes, caption, selectedId }} onSelect={select} />}
      </div>
      {state && <FlowControls state={state} nodes={nodes} />}
      {!state && !scene.problem && <Caption scene={scene} selectedId={selectedId} />}
      {!state && <Rewrites />}
    </>
  );
}
