import NamesWorker from '../names/names.worker?worker';
import type { NamesApi } from '../names/protocol';
import { WorkerHandle } from './worker-handle';

export const namesWorker = new WorkerHandle<NamesApi>(() => new NamesWorker({ name: 'names' }));
