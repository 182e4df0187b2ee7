import { wrap, type Endpoint, type Remote } from 'comlink';

/** Rejects the calls that were waiting on a worker when it was ended. */
export class WorkerEnded extends Error {}

export type Connection = Endpoint & { terminate(): void };

/** A comlink worker that starts on first use, can be ended at any moment, and then starts anew. */
export class WorkerHandle<Api> {
  private running: { worker: Connection; remote: Remote<Api> } | undefined;
  /** comlink never settles a call to a worker that is gone, so these do. */
  private readonly waiting = new Set<(error: Error) => void>();

  /** `onError` hears of a worker that failed to load, or threw outside any call. */
  constructor(
    private readonly spawn: () => Worker,
    private readonly onError: () => void = () => this.end(),
  ) {}

  call<T>(ask: (remote: Remote<Api>) => Promise<T>): Promise<T> {
    if (!this.running) {
      const worker: Connection = this.connect(() => {
        if (this.running?.worker === worker) this.onError();
      });
      this.running = { worker, remote: wrap<Api>(worker) };
    }
    const { remote } = this.running;
    return new Promise<T>((resolve, reject) => {
      this.waiting.add(reject);
      void ask(remote)
        .then(resolve, reject)
        .finally(() => this.waiting.delete(reject));
    });
  }

  end(): void {
    this.running?.worker.terminate();
    this.running = undefined;
    for (const reject of this.waiting) reject(new WorkerEnded('the worker was ended'));
    this.waiting.clear();
  }

  protected connect(onError: () => void): Connection {
    const worker = this.spawn();
    worker.addEventListener('error', onError);
    return worker;
  }
}

/** For `.catch`: a call cut short by the end of its worker gives nothing. Other errors pass on. */
export function ignoreEnded(error: unknown): undefined {
  if (error instanceof WorkerEnded) return undefined;
  throw error;
}
