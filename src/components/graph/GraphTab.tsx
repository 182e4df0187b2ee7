import './graph.css';
import { useEffect, useEffectEvent, useMemo, useRef, useState, type ReactNode } from 'react';
import { counted } from '../../core/support/words';
import {
  bringUpToDate,
  drawGraphs,
  insistOn,
  stopDrawing,
  useGraph,
  type Scene,
} from '../../state/graph/scene';
import { useDemangled } from '../../state/names';
import { notify } from '../../state/notices';
import { isStale, useResults } from '../../state/results';
import { useView } from '../../state/view';
import { useWork } from '../../state/work';
import { EmptyState } from '../controls/EmptyState';
import { useIsSlow } from '../controls/use-is-slow';
import { Working } from '../controls/Working';
import { Failures, LogNotes, Optnone } from '../passes/Messages';
import { Steps } from '../passes/Steps';
import { useTitles } from '../passes/use-titles';
import { useShowsOnly } from '../shell/sole-function';
import { flowAfter } from './emphasis';
import { saveAs, type Format } from './export';
import { SceneView } from './SceneView';
import { Toolbar } from './Toolbar';

/** Draws again whenever the text has loaded anew, or something else is to be looked at. */
function useAutomaticDrawing(): void {
  const loaded = useResults(({ isRunning, functions }) => !isRunning && functions);
  const moment = useView(({ view, request }) =>
    JSON.stringify([view?.focus, view?.focusTitle, request?.compare]),
  );
  const choice = useWork(({ work }) => {
    const variable = work.graph === 'phi-placement' && work.variable;
    return JSON.stringify([work.function, work.graph, work.graphSide, work.graphDetail, variable]);
  });
  useEffect(() => {
    if (loaded) void drawGraphs();
  }, [loaded, moment, choice]);
}

/** A drawing that is being replaced turns grey: at once if it is of another input. */
function useIsOutdated(scene: Scene | undefined): boolean {
  const isDrawing = useGraph(({ isBusy }) => isBusy);
  const isAwaited = useResults(({ isRunning }) => isRunning) || isDrawing;
  const isOfOtherInput = useWork(({ edition }) => edition !== scene?.edition);
  const isSlow = useIsSlow(isAwaited);
  return useResults(isStale) || isSlow || (isAwaited && isOfOtherInput);
}

function useSceneTitles(scene: Scene | undefined, hasPasses: boolean): string[] {
  const [before, after] = useTitles(scene?.shown ?? {});
  const subject = useDemangled(scene?.subject ?? '');
  return (scene?.drawings ?? []).map(({ side }) => {
    const remark = hasPasses && !scene?.hasChanges ? ' · the graph does not change' : '';
    return `${side === 'before' ? before : after} · ${subject}${remark}`;
  });
}

/** Says why there is nothing to draw. */
function NoDrawing(): ReactNode {
  const { scene, error } = useGraph();
  const results = useResults();
  if (error) return <EmptyState action={['Draw it again', drawGraphs]}>{error}</EmptyState>;
  if (scene?.daunting) {
    const { nodes, edges } = scene.daunting;
    const size = `${counted(nodes, 'node')} and ${counted(edges, 'edge')}`;
    return (
      <EmptyState action={['Draw it anyway', () => insistOn(scene)]}>
        {`This graph of ${scene.subject} has ${size}. Laying it out may take a while.`}
      </EmptyState>
    );
  }
  if (scene?.problem) return <EmptyState>{scene.problem}</EmptyState>;
  return (
    isStale(results) && (
      <EmptyState>The graph will be drawn as soon as the error is mended.</EmptyState>
    )
  );
}

function refuseToSave(cause: unknown): void {
  notify({ tone: 'error', message: `The graph could not be saved: ${String(cause)}` });
}

export default function GraphTab(): ReactNode {
  useAutomaticDrawing();
  const scene = useGraph((graph) => graph.scene);
  const isBusy = useGraph((graph) => graph.isBusy);
  const isSlow = useIsSlow(isBusy);
  const stale = useIsOutdated(scene);
  useShowsOnly((scene?.kind !== 'calls' && scene?.subject) || undefined);
  const hasPasses = useResults(({ steps }) => steps.length > 0);
  const isComparing = useWork(({ work }) => work.compare !== undefined);
  const titles = useSceneTitles(scene, hasPasses);
  const flowStep = useWork(({ work }) => work.flowStep ?? 0);
  const state = useMemo(() => scene?.flow && flowAfter(scene.flow, flowStep), [scene, flowStep]);

  const pane = useRef<HTMLDivElement>(null);
  // A picture is copied from the page, so it is saved only once the latest drawing is there.
  const [wanted, setWanted] = useState<{ format: Format }>();
  const saveShown = useEffectEvent((format: Format) => {
    if (!scene || !pane.current) return;
    saveAs(format, { scene, titles, state, container: pane.current }).catch(refuseToSave);
  });
  useEffect(() => wanted && saveShown(wanted.format), [wanted]);
  const save = async (format: Format): Promise<void> => {
    if (await bringUpToDate()) setWanted({ format });
    else refuseToSave('there is no drawing of the text as it is now.');
  };

  return (
    <>
      {(hasPasses || isComparing) && (
        <div className="bar">
          <Steps />
        </div>
      )}
      <Failures />
      <LogNotes />
      <Optnone />
      <div ref={pane} className="pane graph-tab" aria-busy={isBusy}>
        <Toolbar scene={scene} onSave={(format) => void save(format)} />
        {isSlow && (
          <Working floats onStop={stopDrawing}>
            Drawing the graph…
          </Working>
        )}
        {scene && scene.drawings.length > 0 ? (
          <div className={`pane ${stale ? 'stale' : ''}`}>
            <SceneView scene={scene} titles={titles} state={state} />
          </div>
        ) : (
          <NoDrawing />
        )}
      </div>
    </>
  );
}
