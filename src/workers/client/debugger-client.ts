import type { DebuggerApi } from '../debugger-protocol';
import DebuggerWorker from '../debugger.worker?worker';
import { WorkerHandle } from './worker-handle';

export const debuggerWorker = new WorkerHandle<DebuggerApi>(
  () => new DebuggerWorker({ name: 'debugger' }),
);
