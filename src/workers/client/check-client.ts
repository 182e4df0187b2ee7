/** The page's end of a checking worker. */
import { proxy } from 'comlink';
import type { ChangeSource, CheckApi, CheckEvent, CheckRequest } from '../check/protocol';
import CheckWorker from '../check/check.worker?worker';
import { PipelineWorker } from './pipeline-worker';
import { SolverClient } from './solver-client';
import { ignoreEnded } from './worker-handle';

export class CheckClient {
  private readonly checker = new PipelineWorker<CheckApi>(
    'check',
    () => new CheckWorker({ name: 'check' }),
    () => this.stop('The worker that checks could not be started.'),
  );
  private readonly solver = new SolverClient();
  private listener: ((event: CheckEvent) => void) | undefined;

  /** Supersedes the job before it, whose listener hears nothing more. */
  run(
    request: CheckRequest,
    proves: boolean,
    changeAfter: ChangeSource,
    listener: (event: CheckEvent) => void,
  ): void {
    this.listener = listener;
    this.solver.interrupt();
    const emit = proxy((event: CheckEvent) => {
      if (this.listener === listener) listener(event);
    });
    const solve = proxy(async (script: string) => {
      if (this.listener !== listener) throw new Error('superseded');
      return this.solver.solve(script);
    });
    const next = proxy(async (invocation: number) => {
      if (this.listener !== listener) throw new Error('superseded');
      return changeAfter(Number(invocation));
    });
    void this.checker
      .begin((remote) => remote.check(request, emit, next, proves ? solve : undefined))
      .catch(ignoreEnded);
  }

  stop(reason: string): void {
    this.checker.end();
    this.solver.interrupt();
    this.listener?.({ kind: 'done', error: reason });
    this.listener = undefined;
  }
}
