/** The worker threads of `llvm-reduce -j`. */
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import type { Plan, Tester } from '../reduce/protocol';
import type { Testers } from '../tools/tool';

export async function startTesters(plan: Plan, count: number): Promise<Testers> {
  const entry = new URL(/* @vite-ignore */ './reduce-thread.js', import.meta.url);
  const workers = Array.from({ length: count }, () => new Worker(entry, { workerData: plan }));
  await Promise.all(workers.map((worker) => once(worker, 'online')));
  return {
    testers: workers.map((worker) => wrap<Tester>(nodeEndpoint(worker))),
    async stop() {
      await Promise.all(workers.map((worker) => worker.terminate()));
    },
  };
}
