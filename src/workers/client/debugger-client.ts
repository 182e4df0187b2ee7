import type { DebuggerApi } from '../debugger/protocol';
import DebuggerWorker from '../debugger/debugger.worker?worker';
import { PipelineWorker } from './pipeline-worker';

export const debuggerWorker = new PipelineWorker<DebuggerApi>(
  'debugger',
  () => new DebuggerWorker({ name: 'debugger' }),
);
