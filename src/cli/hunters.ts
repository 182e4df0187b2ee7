/** Starts the worker threads of `fuzz`. */
import { Worker } from 'node:worker_threads';
import { wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import type { Hunter, HuntPlan } from '../fuzz/protocol';
import type { StartedHunter } from '../fuzz/watchdog';

export function startHunter(plan: HuntPlan): StartedHunter {
  const entry = new URL(/* @vite-ignore */ './fuzz-thread.js', import.meta.url);
  const worker = new Worker(entry, { workerData: plan });
  const hunter = wrap<Hunter>(nodeEndpoint(worker));
  // Its first answer shows that it has loaded, which the watchdog must not count against a pass.
  return { ready: hunter.deltas().then(() => hunter), end: () => void worker.terminate() };
}
