/** Has rules proved. A rule is text and not code, so this worker needs no sandbox. */
import { proxy } from 'comlink';
import CheckWorker from '../check/check.worker?worker';
import type { CheckApi, RuleReview } from '../check/protocol';
import { SolverClient } from './solver-client';
import { ignoreEnded, WorkerHandle } from './worker-handle';

export class RuleClient {
  private readonly checker = new WorkerHandle<CheckApi>(() => new CheckWorker({ name: 'rules' }));
  private readonly solver = new SolverClient();

  /** Nothing if it was stopped, or the worker could not start. */
  review(text: string): Promise<RuleReview | undefined> {
    const solve = proxy((script: string) => this.solver.solve(script));
    return this.checker.call((remote) => remote.reviewRule(text, solve)).catch(ignoreEnded);
  }

  stop(): void {
    this.checker.end();
    this.solver.interrupt();
  }
}
