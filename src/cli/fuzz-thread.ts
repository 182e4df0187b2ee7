/** One worker thread of `fuzz`. */
import { parentPort, workerData } from 'node:worker_threads';
import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import { present } from '../core/support/invariant';
import type { HuntPlan } from '../fuzz/protocol';
import { loadPlugins } from '../plugin';
import { openHunter } from '../tools/fuzz/open';

const plan = workerData as HuntPlan;
expose(
  await openHunter(plan, await loadPlugins(plan.plugins)),
  nodeEndpoint(present(parentPort, 'the main thread')),
);
