/**
 * Directs a hunt. Each hunter takes the next seed. One that meets a new cause reduces its module
 * while the others go on. This does little work itself, so in the app it runs on the page.
 */
import { lineCount, type Snapshot } from '../reduce/protocol';
import type { Catch, Examination, HuntReport, Scrutiny, Symptom } from './protocol';
import { shrink } from './shrink';
import { HuntStopped, Watchdog, type StartedHunter } from './watchdog';

export interface HuntSettings {
  readonly firstSeed: number;
  readonly count: number;
  /** How long the pipeline may take on one module. */
  readonly seconds: number;
  readonly workers: number;
  readonly startHunter: () => StartedHunter;
  /** Hears of every change to the report. */
  readonly onProgress?: () => void;
}

const MAX_CAUSES = 10;

export class Hunt {
  private readonly watchdogs: Watchdog[];
  private readonly totals = { tried: 0, changed: 0, inputs: 0, skipped: 0 };
  private readonly catches = new Map<string, Catch>();
  private cutShort: string | undefined;
  private seedsTaken = 0;
  /** The time that each hunter has spent on seeds. */
  private readonly milliseconds = new Map<Watchdog, number>();

  constructor(private readonly settings: HuntSettings) {
    const { workers, startHunter } = settings;
    this.watchdogs = Array.from({ length: workers }, () => new Watchdog(startHunter));
  }

  get report(): HuntReport {
    const seconds = Math.max(0, ...this.milliseconds.values()) / 1000;
    return {
      ...this.totals,
      seconds,
      catches: [...this.catches.values()],
      cutShort: this.cutShort,
    };
  }

  /** Ends when every seed is tried and every catch is reduced, or on {@link stop}. */
  async run(): Promise<HuntReport> {
    try {
      await Promise.all(this.watchdogs.map((watchdog) => this.keepBusy(watchdog)));
    } catch (error) {
      if (!(error instanceof HuntStopped)) throw error;
    } finally {
      this.stop();
    }
    return this.report;
  }

  stop(): void {
    for (const watchdog of this.watchdogs) watchdog.stop();
  }

  private async keepBusy(watchdog: Watchdog): Promise<void> {
    const { firstSeed, count, seconds, onProgress } = this.settings;
    // Starting a worker is no part of the hunt's speed.
    await watchdog.call(async () => undefined);
    while (this.seedsTaken < count && !this.cutShort) {
      const seed = (firstSeed + this.seedsTaken++) >>> 0;
      const scrutiny: Scrutiny = { testing: 'brief', seed, seconds };
      const startedAt = Date.now();
      const snapshot = await watchdog.call((hunter) => hunter.moduleOf(seed));
      const examination = await examineFairly(watchdog, snapshot, scrutiny);
      this.milliseconds.set(
        watchdog,
        (this.milliseconds.get(watchdog) ?? 0) + Date.now() - startedAt,
      );
      this.totals.tried++;
      this.totals.skipped += examination ? 0 : 1;
      this.totals.changed += examination?.isChanged ? 1 : 0;
      this.totals.inputs += examination?.inputs ?? 0;
      if (examination?.symptom) {
        await this.pursue(watchdog, snapshot, examination.symptom, scrutiny);
      }
      onProgress?.();
    }
  }

  private async pursue(
    watchdog: Watchdog,
    snapshot: Snapshot,
    symptom: Symptom,
    scrutiny: Scrutiny,
  ): Promise<void> {
    const { cause } = symptom;
    const isNew = !this.catches.has(cause);
    const originalLines = lineCount(snapshot.text);
    const first = {
      seed: scrutiny.seed,
      modules: 0,
      originalLines,
      snapshot,
      symptom,
      isReduced: false,
    };
    const update = (change: (known: Catch) => Partial<Catch>): void => {
      const known = this.catches.get(cause) ?? first;
      this.catches.set(cause, { ...known, ...change(known) });
      this.settings.onProgress?.();
    };
    update(({ modules }) => ({ modules: modules + 1 }));
    if (!isNew) return;
    if (symptom.kind === 'timeout') this.cutShort = 'each module that runs for ever costs seconds';
    else if (this.catches.size >= MAX_CAUSES) this.cutShort = `it has found ${MAX_CAUSES} causes`;
    for await (const witness of shrink(watchdog, first, scrutiny)) update(() => witness);
    update(() => ({ isReduced: true }));
  }
}

/** Testing or a busy machine can use up the time, so the pipeline must overrun it again alone. */
async function examineFairly(
  watchdog: Watchdog,
  snapshot: Snapshot,
  scrutiny: Scrutiny,
): Promise<Examination | undefined> {
  const first = await watchdog.examine(snapshot, scrutiny);
  if (first?.symptom?.kind !== 'timeout') return first;
  const second = await watchdog.examine(snapshot, { ...scrutiny, testing: 'none' });
  return second?.symptom ? second : undefined;
}
