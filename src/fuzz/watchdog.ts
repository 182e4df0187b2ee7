/** Keeps a hunter in a worker, and replaces one that a pass has caught in an endless loop. */
import type { Snapshot } from '../reduce/protocol';
import { timeoutAfter, type Examination, type Hunter, type Scrutiny } from './protocol';

// Every host has these, though the language does not.
declare function setTimeout(action: () => void, milliseconds: number): unknown;
declare function clearTimeout(timer: unknown): void;

export interface StartedHunter {
  readonly ready: Promise<Hunter>;
  /** Ends its worker at once. A hunter that has none cannot be watched. */
  readonly end?: () => void;
}

/** Rejects the call that was under way when the hunt was stopped. */
export class HuntStopped extends Error {}

/** It takes one call at a time. */
export class Watchdog {
  private started: StartedHunter | undefined;
  private timer: unknown;
  private isStopped = false;
  private reject: ((error: Error) => void) | undefined;

  constructor(private readonly start: () => StartedHunter) {}

  async call<T>(ask: (hunter: Hunter) => Promise<T>): Promise<T> {
    if (this.isStopped) throw new HuntStopped();
    const { ready } = (this.started ??= this.start());
    return new Promise<T>((resolve, reject) => {
      this.reject = reject;
      ready.then(ask).then(resolve, reject);
    });
  }

  /** The time that a worker takes to start does not count. */
  examine(snapshot: Snapshot, scrutiny: Scrutiny): Promise<Examination | undefined> {
    return this.call(async (hunter) => {
      if (!this.started?.end) return hunter.examine(snapshot, scrutiny);
      return new Promise((resolve, reject) => {
        const giveUp = (): void => {
          resolve({ isChanged: false, inputs: 0, symptom: timeoutAfter(scrutiny.seconds) });
          this.dismiss();
        };
        const timer = (this.timer = setTimeout(giveUp, 1000 * scrutiny.seconds));
        const answer = hunter.examine(snapshot, scrutiny).finally(() => clearTimeout(timer));
        answer.then(resolve, reject);
      });
    });
  }

  stop(): void {
    this.isStopped = true;
    this.reject?.(new HuntStopped());
    this.dismiss();
  }

  private dismiss(): void {
    clearTimeout(this.timer);
    this.started?.end?.();
    this.started = undefined;
  }
}
