/** Starts the worker threads of `llvm-reduce -j` and `fuzz`. */
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import type { Hunter, HuntPlan } from '../fuzz/protocol';
import type { StartedHunter } from '../fuzz/watchdog';
import type { Plan, Tester } from '../reduce/protocol';
import type { Testers } from '../tools/tool';

/** `file` is an entry of `vite.node.config.ts`, so it is built beside this one. */
function startThread(file: string, plan: Plan | HuntPlan): Worker {
  return new Worker(new URL(/* @vite-ignore */ file, import.meta.url), { workerData: plan });
}

export async function startTesters(plan: Plan, count: number): Promise<Testers> {
  const workers = Array.from({ length: count }, () => startThread('./reduce-thread.js', plan));
  await Promise.all(workers.map((worker) => once(worker, 'online')));
  return {
    testers: workers.map((worker) => wrap<Tester>(nodeEndpoint(worker))),
    async stop() {
      await Promise.all(workers.map((worker) => worker.terminate()));
    },
  };
}

export function startHunter(plan: HuntPlan): StartedHunter {
  const worker = startThread('./fuzz-thread.js', plan);
  const hunter = wrap<Hunter>(nodeEndpoint(worker));
  // Its first answer shows that it has loaded, which the watchdog must not count against a pass.
  return { ready: hunter.deltas().then(() => hunter), end: () => void worker.terminate() };
}
