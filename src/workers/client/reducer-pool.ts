/** The reducer's workers. The search that directs them does little work, so it runs on the page. */
import type { Opening, Plan, Progress, Snapshot, Tester } from '../../reduce/protocol';
import { search } from '../../reduce/search';
import type { LineRow } from '../engine/protocol';
import type { ReduceApi } from '../reduce/protocol';
import ReduceWorker from '../reduce/reduce.worker?worker';
import { PipelineWorker } from './pipeline-worker';
import { poolSize } from './pool-size';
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
  private readonly handles = Array.from(
    { length: poolSize(MAX_WORKERS) },
    () => new PipelineWorker<ReduceApi>('reduce', spawn),
  );

  async open(plan: Plan): Promise<Opening | { readonly error: string }> {
    const opened = this.handles.map((handle) => handle.call(async (remote) => remote.open(plan)));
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

  /** Whatever is waiting on the pool fails with `WorkerEnded`. */
  end(): void {
    for (const handle of this.handles) handle.end();
  }
}

const comparer = new WorkerHandle<ReduceApi>(spawn);

export function compareTexts(before: string, after: string): Promise<LineRow[]> {
  return comparer.call((remote) => remote.compare(before, after));
}
