/**
 * Goes back to a point of a run. Passes have no undo, so the run is made again from the nearest
 * checkpoint: a copy of the module that was taken between two functions or SCCs.
 */
import { cloneModule } from '../core/ir/clone';
import type { Module } from '../core/ir/module';
import type { Invocation } from './invocation';
import type { RunSettings } from './invoker';
import { PipelineRun, startOf, type Boundary, type Checkpoint } from './run';
import { firstSteps, stepsIn, type Pipeline } from './tree';

/** A copy is worth its memory if it spares a replay this long. */
const FIRST_INTERVAL_MS = 150;
/** And its time, if the run between two copies takes this many times as long as a copy. */
const RUN_PER_COPY = 10;
const MAX_CHECKPOINTS = 12;
/** All checkpoints together. An instruction takes about half a kilobyte. */
const MAX_INSTRUCTIONS_KEPT = 250_000;

/** Whether a boundary comes early enough. It is true of all up to some point, and then of none. */
type Limit = (boundary: Boundary) => boolean;

function before(invocation: number): Limit {
  return ({ counters }) => counters.invocations < invocation;
}

function invocationsAt(boundary: Boundary | undefined): number {
  return boundary?.counters.invocations ?? 0;
}

export class Replayer {
  private checkpoints: Checkpoint[];
  /** At the last boundary before the point that was last asked for. The next is likely nearby. */
  private nearby: Checkpoint | undefined;
  /** Every point so far at which a checkpoint could be made. */
  private readonly boundaries: Boundary[] = [];
  /** A run towards that boundary, which has been left half way. */
  private approaching: { readonly wanted: number; readonly run: Iterator<Invocation> } | undefined;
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
    const atBoundary = this.checkpointer();
    return PipelineRun.from(this.checkpoints[0], this.pipeline, { ...settings, atBoundary });
  }

  /** A run that starts no later than this invocation. */
  runTowards(invocation: number, settings: RunSettings): PipelineRun {
    for (const _ of this.approach(invocation));
    return this.runFromLast(before(invocation), settings);
  }

  /** Makes the next run towards this invocation a short one. It may be left and asked for again. */
  *approach(invocation: number): Generator<void> {
    const isEarly = before(invocation);
    const wanted = invocationsAt(this.boundaries.findLast(isEarly));
    while (invocationsAt(this.lastCheckpoint(isEarly)) < wanted) {
      if (this.approaching?.wanted !== wanted) {
        this.approaching = { wanted, run: this.runFromLast(isEarly, {})[Symbol.iterator]() };
      }
      const next = this.approaching.run.next();
      if (next.done || next.value.number > wanted) break;
      yield;
    }
    if (this.approaching?.wanted === wanted) this.approaching = undefined;
  }

  /** The end of a run of the pipeline that has only the first steps. */
  runFirstSteps(count: number, settings: RunSettings): PipelineRun {
    const cut = this.pipeline.nodes.findIndex((node) =>
      stepsIn([node]).some(({ number }) => number > count),
    );
    // Up to the start of the node that is cut, the two pipelines do the same.
    const isShared: Limit = ({ position: { node, groupsDone } }) =>
      cut < 0 || node < cut || (node === cut && groupsDone === 0);
    const keep = this.checkpointer(isShared);
    return PipelineRun.from(this.lastCheckpoint(isShared), firstSteps(this.pipeline, count), {
      ...settings,
      atBoundary: (boundary, module) => isShared(boundary) && keep(boundary, module),
    });
  }

  /** Runs up to and including one rewrite. `look` sees the module just before it, and just after. */
  aroundRewrite<Seen>(
    stopAfter: NonNullable<RunSettings['stopAfter']>,
    look: (module: Module) => Seen,
    settings: RunSettings = {},
  ): { before: Seen; after: Seen; last: Invocation } | undefined {
    const { step, rewrite } = stopAfter;
    const seen: Seen[] = [];
    const run = this.runFromLast(({ counters }) => (counters.rewrites[step] ?? 0) < rewrite, {
      ...settings,
      stopAfter,
      watch: { from: rewrite, look: () => seen.push(look(run.module)) },
    });
    let last: Invocation | undefined;
    for (last of run);
    if (!last || seen.length === 0) return undefined;
    return { before: seen[0], after: look(run.module), last };
  }

  private lastCheckpoint(isEarly: Limit): Checkpoint {
    const usable = [...this.checkpoints, this.nearby ?? this.checkpoints[0]]
      .filter(isEarly)
      .sort((a, b) => invocationsAt(a) - invocationsAt(b));
    return usable.at(-1) ?? this.checkpoints[0];
  }

  private runFromLast(isEarly: Limit, settings: RunSettings): PipelineRun {
    const atBoundary = this.checkpointer(isEarly);
    return PipelineRun.from(this.lastCheckpoint(isEarly), this.pipeline, {
      ...settings,
      atBoundary,
    });
  }

  /** Makes checkpoints where no run has been yet, and one at the last boundary that is early. */
  private checkpointer(isEarly: Limit = () => false): (at: Boundary, module: Module) => void {
    const wanted = invocationsAt(this.boundaries.findLast(isEarly));
    let isWanted = wanted > invocationsAt(this.lastCheckpoint(isEarly));
    let lastSaved = Date.now();
    return (boundary, module) => {
      if (isWanted && invocationsAt(boundary) === wanted) {
        this.nearby = { ...boundary, module: cloneModule(module) };
        isWanted = false;
      }
      if (invocationsAt(boundary) <= invocationsAt(this.boundaries.at(-1))) return;
      this.boundaries.push(boundary);
      const now = Date.now();
      if (now - lastSaved < this.intervalMs) return;
      this.keep({ ...boundary, module: cloneModule(module) });
      lastSaved = Date.now();
      this.intervalMs = Math.max(this.intervalMs, RUN_PER_COPY * (lastSaved - now));
    };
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
