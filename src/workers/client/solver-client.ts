/** The page's end of Z3's worker, which starts with the first question for it. */
import type { SolverApi } from '../check/protocol';
import Z3Worker from '../check/z3.worker?worker';
import { WorkerHandle } from './worker-handle';

/** Z3 stops at its resource limit long before this, even with its download. It is the backstop. */
const PATIENCE_MS = 180_000;

export class SolverClient {
  private readonly worker = new WorkerHandle<SolverApi>(() => new Z3Worker({ name: 'z3' }));
  private isSolving = false;

  /** A Z3 that fails to load or dies says so in its own way, and the tests' verdict stands. */
  async solve(script: string): Promise<string> {
    const watchdog = setTimeout(() => this.worker.end(), PATIENCE_MS);
    this.isSolving = true;
    try {
      return await this.worker.call((remote) => remote.solve(script));
    } catch {
      this.worker.end();
      return 'unavailable';
    } finally {
      this.isSolving = false;
      clearTimeout(watchdog);
    }
  }

  end(): void {
    this.worker.end();
  }

  interrupt(): void {
    if (this.isSolving) this.worker.end();
  }
}
