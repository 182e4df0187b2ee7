/** The reducer's workers. The search that directs them does little work, so it runs on the page. */
import { proxy } from 'comlink';
import type { Opening, Plan, Progress, Snapshot, Tester } from '../../reduce/protocol';
import { search } from '../../reduce/search';
import type { Access } from '../build/protocol';
import type { LineRow } from '../engine/protocol';
import type { ReduceApi } from '../reduce/protocol';
import ReduceWorker from '../reduce/reduce.worker?worker';
import { workerFor } from './pipeline-worker';
import { poolSize } from './pool-size';
import { SolverClient } from './solver-client';
import { WorkerHandle } from './worker-handle';

/** Attempts beyond the first success are wasted, so more workers than this gain little. */
const MAX_WORKERS = 4;

const spawn = (): Worker => new ReduceWorker({ name: 'reduce' });

function testerOf(handle: WorkerHandle<ReduceApi>): Tester {
  return {
    load: (baseline) => handle.call((remote) => remote.load(baseline)),
    count: (delta) => handle.call(async (remote) => remote.count(delta)),
    attempt: (delta, chunks) => handle.call(async (remote) => remote.attempt(delta, chunks)),
    objectionToBaseline: () => handle.call((remote) => remote.objectionToBaseline()),
  };
}

export class ReducerPool {
  private readonly handles: WorkerHandle<ReduceApi>[];
  private readonly solver = new SolverClient();

  /** With `access` the pipeline runs in a real build, and one worker finds the guilty pass once. */
  constructor(private readonly access?: Access) {
    const length = access ? 1 : poolSize(MAX_WORKERS);
    this.handles = Array.from({ length }, () => workerFor<ReduceApi>('reduce', spawn, access));
  }

  async open(plan: Plan): Promise<Opening | { readonly error: string }> {
    const { access } = this;
    const solve = access && proxy((script: string) => this.solver.solve(script));
    const opened = this.handles.map((handle) =>
      handle.call(async (remote) => remote.open(plan, access, solve)),
    );
    return (await Promise.all(opened))[0];
  }

  async *search(
    from: Snapshot,
    deltas: readonly string[],
    tidiesNames: boolean,
  ): AsyncGenerator<Progress> {
    const testers = this.handles.map(testerOf);
    await Promise.all(testers.map((tester) => tester.load(from)));
    yield* search(from, testers, { deltas, tidiesNames });
  }

  report(result: Snapshot): Promise<string | undefined> {
    return this.handles[0].call((remote) => remote.report(result));
  }

  /** Whatever is waiting on the pool fails with `WorkerEnded`. */
  end(): void {
    for (const handle of this.handles) handle.end();
    this.solver.end();
  }
}

const comparer = new WorkerHandle<ReduceApi>(spawn);

export function compareTexts(before: string, after: string): Promise<LineRow[]> {
  return comparer.call((remote) => remote.compare(before, after));
}
