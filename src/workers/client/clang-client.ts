import ClangWorker from '../clang/clang.worker?worker';
import type { ClangApi } from '../clang/protocol';
import { WorkerHandle } from './worker-handle';

export const clangWorker = new WorkerHandle<ClangApi>(() => new ClangWorker({ name: 'clang' }));
