import { useCallback, useEffect, useMemo, type ReactNode } from 'react';
import { useChosenLine, useMarkedLines } from '../../state/cursor';
import type { Scene } from '../../state/graph';
import { selectLine, selectNode, useSelectedNode } from '../../state/graph-selection';
import { useView } from '../../state/view';
import { Banner } from '../controls/Banner';
import { RewriteBar } from '../passes/Reasons';
import { Canvas } from './Canvas';
import { rolesAround, rolesIn, sentenceAbout, type FlowState } from './emphasis';
import { FlowControls, FlowTable } from './FlowPanel';
import { KINDS } from './kinds';
import { Listing } from './Listing';

/** The selected node marks its lines in the editor, and the editor's cursor selects a node. */
function useEditorLink(scene: Scene): void {
  const range = useSelectedNode(scene)?.source;
  useEffect(() => {
    useMarkedLines.setState({ range });
    return () => useMarkedLines.setState({ range: undefined });
  }, [range]);
  useEffect(() => useChosenLine.subscribe(({ line }) => line && selectLine(scene, line)), [scene]);
}

function Rewrites(): ReactNode {
  const { view, request } = useView();
  if (!view?.remarks.some(({ kind }) => kind === 'rewrite') || !request) return null;
  return (
    <section className="reasons" aria-label="Reasons">
      <RewriteBar view={view} request={request} showsReason />
    </section>
  );
}

interface Props {
  readonly scene: Scene;
  readonly titles: readonly string[];
  readonly state?: FlowState;
  readonly showsListing: boolean;
}

/** The drawings of a scene side by side, with what explains them. */
export function SceneView({ scene, titles, state, showsListing }: Props): ReactNode {
  const { kind, drawings } = scene;
  useEditorLink(scene);
  const selectedId = useSelectedNode(scene)?.id;
  const select = useCallback((id?: number) => selectNode(scene, id), [scene]);
  const extent = useMemo(
    () => ({
      width: Math.max(...drawings.map(({ layout }) => layout.width)),
      height: Math.max(...drawings.map(({ layout }) => layout.height)),
    }),
    [drawings],
  );
  const { caption, label } = KINDS[kind];
  const { nodes } = drawings[0].graph;

  const panels = drawings.map((drawing, at) => {
    const { graph, side } = drawing;
    const selected = graph.nodes.findIndex(({ id }) => id === selectedId);
    const onSelect = (position?: number): void =>
      select(position === undefined ? undefined : graph.nodes[position].id);
    const sentence = selected >= 0 && sentenceAbout(kind, graph, selected);
    return (
      <div key={side} className="graph-panel">
        <div className="diff-titles">
          <span>{titles[at]}</span>
        </div>
        {graph.nodes.length === 0 ? (
          <div className="empty-state">
            <p>{scene.subject} has no body here.</p>
          </div>
        ) : (
          <div className="canvas-frame">
            <Canvas
              // Another graph starts with a camera of its own.
              key={`${kind} ${scene.subject} ${scene.showsLines} ${drawings.length}`}
              label={`${label}: ${titles[at]}`}
              drawing={drawing}
              extent={extent}
              selected={selected}
              onSelect={onSelect}
              roles={state ? rolesIn(state) : rolesAround(kind, graph, selected)}
              state={state}
            />
            {sentence && <output className="graph-sentence">{sentence}</output>}
          </div>
        )}
        {showsListing && (
          <Listing label={`Listing: ${titles[at]}`} {...{ drawing, selected, onSelect }} />
        )}
      </div>
    );
  });

  return (
    <>
      {scene.problem && <Banner>{scene.problem}</Banner>}
      <div className="graph-panels">
        {panels}
        {state && <FlowTable {...{ state, nodes, caption, selectedId }} onSelect={select} />}
      </div>
      {state && <FlowControls state={state} nodes={nodes} />}
      {!state && !scene.problem && <p className="graph-caption">{caption}</p>}
      {!state && <Rewrites />}
    </>
  );
}
