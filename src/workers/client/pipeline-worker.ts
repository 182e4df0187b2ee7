/**
 * The handle of a worker that runs pipelines, and so may meet the user's own pass. While there is
 * such a pass the worker runs in the sandbox, and holds it. To make a worker one of these:
 *
 * 1. Write `new PipelineWorker('lesson', spawn)` for `new WorkerHandle(spawn)`, and list
 *    what it exposes in `sandbox/main.ts`.
 * 2. Make the first call of each job with `begin`, which takes up the pass as it is now. `call`
 *    stays with the pass that the worker has, so a pool that is made for one job needs no `begin`.
 * 3. In the worker, `pipelineOfCommand` knows the pass. So does `userPass()` in
 *    `shared/user-pass.ts`. Never send the pass in a request: outside the
 *    sandbox, the site has no compiler to run it with.
 */
import type { Remote } from 'comlink';
import type { Access } from '../build/protocol';
import type { SandboxedWorker } from '../sandbox/protocol';
import { startInSandbox } from './sandbox';
import { WorkerHandle, type Connection } from './worker-handle';

let allowedPass: string | undefined;

/** The pass that the user has agreed to, if any. Only `state/my-pass/user-pass.ts` calls this. */
export function allowPass(text: string | undefined): void {
  allowedPass = text;
}

export class PipelineWorker<Api> extends WorkerHandle<Api> {
  private pass = allowedPass;

  constructor(
    private readonly name: SandboxedWorker,
    spawn: () => Worker,
    onError?: () => void,
  ) {
    super(spawn, onError);
  }

  get isSandboxed(): boolean {
    return this.pass !== undefined;
  }

  /** Whether {@link begin} would keep the worker. */
  get isCurrent(): boolean {
    return this.pass === allowedPass;
  }

  /** Like `call`, but first ends a worker that holds another pass. */
  begin<T>(ask: (remote: Remote<Api>) => Promise<T>): Promise<T> {
    if (!this.isCurrent) this.end();
    this.pass = allowedPass;
    return this.call(ask);
  }

  protected override connect(onError: () => void): Connection {
    const { name, pass } = this;
    return pass === undefined ? super.connect(onError) : startInSandbox({ name, pass }, onError);
  }
}

/** A worker that may run a real LLVM stays out of the sandbox, and so never meets the user's pass. */
export function workerFor<Api>(
  name: SandboxedWorker,
  spawn: () => Worker,
  access: Access | undefined,
): WorkerHandle<Api> {
  return access ? new WorkerHandle<Api>(spawn) : new PipelineWorker<Api>(name, spawn);
}
