import BuildWorker from '../build/build.worker?worker';
import type { BuildApi } from '../build/protocol';
import { WorkerHandle } from './worker-handle';

export const buildWorker = new WorkerHandle<BuildApi>(() => new BuildWorker({ name: 'build' }));
