/** One worker thread of `llvm-reduce -j`. */
import { parentPort, workerData } from 'node:worker_threads';
import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import { present } from '../core/support/invariant';
import type { Plan } from '../reduce/protocol';
import { openReduction } from '../tools/reduce/open';

const { workbench } = await openReduction(workerData as Plan);
expose(workbench, nodeEndpoint(present(parentPort, 'the main thread')));
