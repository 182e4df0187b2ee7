import type { GraphApi, LayoutApi } from '../graph-protocol';
import GraphWorker from '../graph.worker?worker';
import LayoutWorker from '../layout.worker?worker';
import { WorkerHandle } from './worker-handle';

export const graphWorker = new WorkerHandle<GraphApi>(() => new GraphWorker({ name: 'graph' }));
export const layoutWorker = new WorkerHandle<LayoutApi>(() => new LayoutWorker({ name: 'layout' }));
