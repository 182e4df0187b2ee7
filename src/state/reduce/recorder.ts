import { lineCount, type Progress, type Snapshot } from '../../reduce/protocol';
import { savedReduction, type ReductionRun, type Result } from './saved';

/** Attempts come by the thousand, so the page hears of them only this often. */
const PUBLISH_EVERY_MS = 150;
/** How many characters of earlier results are kept. */
const MAX_KEPT = 8_000_000;

export interface News {
  readonly run?: ReductionRun;
  /** The delta that is being tried. */
  readonly delta?: string;
  readonly attemptsPerSecond?: number;
  readonly warning?: string;
}

/** Turns the progress of a search into the state that the page shows and saves. */
export class Recorder {
  private readonly results: Result[];
  private attempts: number;
  private delta = '';
  private startedAt = 0;
  private publishedAt = 0;
  private savedCount = 0;

  constructor(
    private run: ReductionRun,
    private readonly show: (news: News) => void,
  ) {
    this.results = [...run.results];
    this.attempts = run.attempts;
  }

  /** Gives the snapshot to go on from. */
  begin(original: Snapshot, preamble: string): Snapshot {
    this.run = { ...this.run, preamble };
    if (this.results.length === 0) this.add(original);
    this.startedAt = performance.now();
    this.publish();
    return this.results.at(-1)?.snapshot ?? original;
  }

  record(progress: Progress): void {
    if (progress.kind === 'started') this.delta = progress.delta;
    else if (progress.kind === 'attempted') this.attempts++;
    else if (progress.kind === 'improved') this.add(progress.snapshot);
    else if (progress.kind === 'fault') {
      const warning = `A candidate of ${progress.delta} was skipped: ${progress.fault.detail}`;
      this.show({ warning });
    }
    const isFirstGain = progress.kind === 'improved' && this.results.length === 2;
    if (isFirstGain || performance.now() - this.publishedAt > PUBLISH_EVERY_MS) this.publish();
  }

  get best(): Snapshot | undefined {
    return this.results.at(-1)?.snapshot;
  }

  finish(report?: string): void {
    this.run = { ...this.run, isFinished: true, report };
    this.savedCount = 0;
  }

  publish(): void {
    if (this.results.length === 0) return;
    const { attempts, delta } = this;
    const run = { ...this.run, attempts, results: [...this.results] };
    this.publishedAt = performance.now();
    const seconds = (this.publishedAt - this.startedAt) / 1000;
    const attemptsPerSecond = Math.round((attempts - this.run.attempts) / seconds) || undefined;
    this.show({ run, delta, attemptsPerSecond });
    if (this.savedCount !== run.results.length) savedReduction.save(run);
    this.savedCount = run.results.length;
  }

  private add(snapshot: Snapshot): void {
    const { results, attempts, delta } = this;
    results.push({ attempts, delta, lines: lineCount(snapshot.text), snapshot });
    let size = 0;
    for (let index = results.length - 2; index > 0; index--) {
      size += results[index].snapshot?.text.length ?? 0;
      if (size > MAX_KEPT) results[index] = { ...results[index], snapshot: undefined };
    }
  }
}
