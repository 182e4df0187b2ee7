/**
 * Goes back to a point of a run. Passes have no undo, so the run is made again from the nearest
 * checkpoint: a copy of the module that was taken between two functions or SCCs.
 */
import type { Module } from '../core/ir/module';
import type { Invocation } from './invocation';
import type { Counters, RunSettings } from './invoker';
import { PipelineRun, startOf, type Checkpoint, type ManagerSettings } from './run';
import type { Pipeline } from './tree';

/** A copy is worth its memory if it spares a replay this long. */
const FIRST_INTERVAL_MS = 150;
/** And its time, if the run between two copies takes this many times as long as a copy. */
const RUN_PER_COPY = 10;
const MAX_CHECKPOINTS = 12;
/** All checkpoints together. An instruction takes about half a kilobyte. */
const MAX_INSTRUCTIONS_KEPT = 250_000;

type Boundary = Readonly<Counters>;

export class Replayer {
  private checkpoints: Checkpoint[];
  /** At the last boundary before the point that was last asked for. The next is likely nearby. */
  private nearby: Checkpoint | undefined;
  /** Every point so far at which a checkpoint could be made. */
  private readonly boundaries: Boundary[] = [];
  private intervalMs = FIRST_INTERVAL_MS;
  private maxCheckpoints: number | undefined;

  /** `input` is never edited. */
  constructor(
    readonly input: Module,
    readonly pipeline: Pipeline,
  ) {
    this.checkpoints = [startOf(input)];
  }

  /** The whole run, on a copy of the input. It leaves checkpoints behind. */
  run(settings: RunSettings): PipelineRun {
    return this.runFrom(this.checkpoints[0], settings);
  }

  /** A run that starts no later than this invocation. */
  runTowards(invocation: number, settings: RunSettings): PipelineRun {
    return this.runFromLast(({ invocations }) => invocations < invocation, settings);
  }

  /** Runs up to and including one rewrite. `look` sees the module just before it, and just after. */
  aroundRewrite<Seen>(
    stopAfter: NonNullable<RunSettings['stopAfter']>,
    look: (module: Module) => Seen,
    settings: RunSettings = {},
  ): { before: Seen; after: Seen; last: Invocation } | undefined {
    const { step, rewrite } = stopAfter;
    const seen: Seen[] = [];
    const run = this.runFromLast(({ rewrites }) => (rewrites[step] ?? 0) < rewrite, {
      ...settings,
      stopAfter,
      beforeLast: () => seen.push(look(run.module)),
    });
    let last: Invocation | undefined;
    for (last of run);
    if (!last || seen.length === 0) return undefined;
    return { before: seen[0], after: look(run.module), last };
  }

  private runFromLast(isEarly: (point: Boundary) => boolean, settings: RunSettings): PipelineRun {
    const usable = [...this.checkpoints, this.nearby ?? this.checkpoints[0]]
      .filter(({ counters }) => isEarly(counters))
      .sort((a, b) => a.counters.invocations - b.counters.invocations);
    const start = usable.at(-1) ?? this.checkpoints[0];
    const wanted = this.boundaries.findLast(isEarly)?.invocations ?? 0;
    return this.runFrom(start, settings, wanted > start.counters.invocations ? wanted : undefined);
  }

  private runFrom(start: Checkpoint, settings: RunSettings, wanted?: number): PipelineRun {
    let lastSaved = Date.now();
    const atBoundary: ManagerSettings['atBoundary'] = (save, counters) => {
      if (counters.invocations === wanted) this.nearby = save();
      if (counters.invocations <= (this.boundaries.at(-1)?.invocations ?? 0)) return;
      this.boundaries.push({ ...counters, rewrites: [...counters.rewrites] });
      const now = Date.now();
      if (now - lastSaved < this.intervalMs) return;
      this.keep(save());
      lastSaved = Date.now();
      this.intervalMs = Math.max(this.intervalMs, RUN_PER_COPY * (lastSaved - now));
    };
    return PipelineRun.from(start, this.pipeline, { ...settings, atBoundary });
  }

  /** When there are too many, every other one goes, and the next come half as often. */
  private keep(checkpoint: Checkpoint): void {
    this.maxCheckpoints ??= Math.min(MAX_CHECKPOINTS, MAX_INSTRUCTIONS_KEPT / this.inputSize);
    if (this.checkpoints.push(checkpoint) <= this.maxCheckpoints + 1) return;
    this.checkpoints = this.checkpoints.filter((_, index) => index % 2 === 0);
    this.intervalMs *= 2;
  }

  private get inputSize(): number {
    return this.input.definitions.reduce((sum, fn) => sum + fn.instructionCount, 1);
  }
}
