import type { TestApi } from '../test/protocol';
import TestWorker from '../test/test.worker?worker';
import { WorkerHandle } from './worker-handle';

/** RUN lines can take long, so they have a worker of their own, which can be ended at any time. */
export const testWorker = new WorkerHandle<TestApi>(() => new TestWorker({ name: 'test' }));
