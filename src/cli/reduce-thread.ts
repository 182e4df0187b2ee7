/** One worker thread of `llvm-reduce -j`. */
import { parentPort, workerData } from 'node:worker_threads';
import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import { present } from '../core/support/invariant';
import { loadPlugins } from '../plugin';
import type { Plan } from '../reduce/protocol';
import { openReduction } from '../tools/reduce/open';

const plan = workerData as Plan;
const { workbench } = await openReduction(plan, await loadPlugins(plan.plugins));
expose(workbench, nodeEndpoint(present(parentPort, 'the main thread')));
