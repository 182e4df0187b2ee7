import type { GraphApi, LayoutApi } from '../graph/protocol';
import GraphWorker from '../graph/graph.worker?worker';
import LayoutWorker from '../graph/layout.worker?worker';
import { PipelineWorker } from './pipeline-worker';
import { WorkerHandle } from './worker-handle';

export const graphWorker = new PipelineWorker<GraphApi>(
  'graph',
  () => new GraphWorker({ name: 'graph' }),
);

/** Graphviz never meets a user's pass, so it stays outside the sandbox. */
export const layoutWorker = new WorkerHandle<LayoutApi>(() => new LayoutWorker({ name: 'layout' }));
