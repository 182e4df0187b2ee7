/** The page's end of a checking worker. Z3's worker starts with the first question for it. */
import { proxy } from 'comlink';
import type { CheckApi, CheckEvent, CheckRequest, SolverApi } from '../check/protocol';
import CheckWorker from '../check/check.worker?worker';
import Z3Worker from '../check/z3.worker?worker';
import { PipelineWorker } from './pipeline-worker';
import { ignoreEnded, WorkerHandle } from './worker-handle';

/** Z3 stops at its resource limit long before this, even with its download. It is the backstop. */
const SOLVER_PATIENCE_MS = 180_000;

export class CheckClient {
  private readonly checker = new PipelineWorker<CheckApi>(
    'check',
    () => new CheckWorker({ name: 'check' }),
    () => this.stop('The worker that checks could not be started.'),
  );
  private readonly solver = new WorkerHandle<SolverApi>(() => new Z3Worker({ name: 'z3' }));
  private listener: ((event: CheckEvent) => void) | undefined;
  private isSolving = false;

  /** Supersedes the job before it, whose listener hears nothing more. */
  run(request: CheckRequest, proves: boolean, listener: (event: CheckEvent) => void): void {
    this.listener = listener;
    if (this.isSolving) this.solver.end();
    const emit = proxy((event: CheckEvent) => {
      if (this.listener === listener) listener(event);
    });
    const solve = proxy(async (script: string) => {
      if (this.listener !== listener) throw new Error('superseded');
      return this.solve(script);
    });
    void this.checker
      .begin((remote) => remote.check(request, emit, proves ? solve : undefined))
      .catch(ignoreEnded);
  }

  stop(reason: string): void {
    this.checker.end();
    if (this.isSolving) this.solver.end();
    this.listener?.({ kind: 'done', error: reason });
    this.listener = undefined;
  }

  /** A Z3 that fails to load or dies says so in its own way, and the tests' verdict stands. */
  private async solve(script: string): Promise<string> {
    const watchdog = setTimeout(() => this.solver.end(), SOLVER_PATIENCE_MS);
    this.isSolving = true;
    try {
      return await this.solver.call((remote) => remote.solve(script));
    } catch {
      this.solver.end();
      return 'unavailable';
    } finally {
      this.isSolving = false;
      clearTimeout(watchdog);
    }
  }
}
