import type { GraphApi, LayoutApi } from '../graph/protocol';
import GraphWorker from '../graph/graph.worker?worker';
import LayoutWorker from '../graph/layout.worker?worker';
import { WorkerHandle } from './worker-handle';

/** Neither of these meets a user's pass, so they stay outside the sandbox. */
export const graphWorker = new WorkerHandle<GraphApi>(() => new GraphWorker({ name: 'graph' }));
export const layoutWorker = new WorkerHandle<LayoutApi>(() => new LayoutWorker({ name: 'layout' }));
