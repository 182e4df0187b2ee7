/**
 * What a source has done so far: its runs in order, and for each function or variable a history of
 * snapshots. The module at any point is the set of the snapshots that were the latest there.
 */
import type { ChangeCount, Pair } from '../diff/align';
import { countLeading } from '../core/support/bisect';
import { addTo } from '../core/support/lists';
import type { Remark } from '../pipeline/remarks';
import type { RemarkView } from './protocol';

/** One part of a module at one time. */
export interface Snapshot {
  /** `@main`. All snapshots with one name make up one history. */
  readonly name: string;
  /** Whether it is a function with a body. */
  readonly isDefinition: boolean;
  /** In instructions. */
  readonly size: number;
  readonly lineCount: number;
  /** The id of each `%name` in it. */
  readonly valueIds?: ReadonlyMap<string, number>;
}

export type State<S> = ReadonlyMap<string, S>;

/** What a run did to one part. Without `before` it made the part, and without `after` erased it. */
export interface Edit<S = Snapshot> extends Pair<S>, ChangeCount {
  readonly name: string;
  /** Set if both sides are only some blocks of the function. */
  readonly isExcerpt?: boolean;
  /** Set if it may hold the work of earlier passes. */
  readonly isMixed?: boolean;
  /** Set if a log cannot tell whether the run's pass changed anything: those that may have. */
  readonly candidates?: readonly string[];
  /** What a log cannot tell about it. */
  readonly note?: string;
}

/** A remark, with what only the engine needs to know of it. */
export interface Entry {
  readonly view: RemarkView;
  readonly remark: Remark;
  /** The functions that it is about. */
  readonly names: readonly string[];
  readonly run: Run;
}

/** An invocation, or the several that make up one change. */
export interface Run<S = Snapshot> {
  readonly invocation: number;
  readonly step: number;
  /** Another than the step's own, for the `loop-simplify` and `lcssa` ahead of a loop pass. */
  readonly pass: string;
  /** The functions that it ran on. Absent for a module pass. */
  readonly names?: readonly string[];
  /** The header of the loop that it ran on, or empty if a log does not name it. */
  readonly loop?: string;
  /** Why the pass did not run. */
  readonly skipped?: string;
  /** Set for a dump from before a pass, which is in the list only if it shows a change. */
  readonly isAside?: boolean;
  /** Why a log does not show what the pass did. */
  readonly unseen?: string;
  readonly edits: readonly Edit<S>[];
  readonly entries: readonly Entry[];
}

/** A snapshot in a history, or the end of that history. */
export interface Version<S> {
  /** The invocation that it came with. */
  readonly time: number;
  /** The first step whose "module after" has it. */
  step: number;
  readonly snapshot: S | undefined;
}

export class Recording<S extends Snapshot = Snapshot> {
  readonly runs: Run<S>[] = [];
  /** Goes up with whatever is added. */
  revision = 0;
  /** In the order in which their parts first appeared. */
  private readonly histories = new Map<string, Version<S>[]>();
  private readonly runsByName = new Map<string, Run<S>[]>();
  private readonly runsByStep = new Map<number, Run<S>[]>();
  private readonly moduleRuns: Run<S>[] = [];
  private readonly changeCounts = new Map<string, number>();
  private readonly totals: ChangeCount[] = [];

  constructor(input: Iterable<S> = []) {
    for (const snapshot of input) this.addInput(snapshot);
  }

  addInput(snapshot: S): void {
    this.addVersion(snapshot.name, { time: 0, step: 0, snapshot });
  }

  addVersion(name: string, version: Version<S>): void {
    addTo(this.histories, name, version);
    this.revision++;
  }

  /** Its edits are what is shown of it. They become versions only through `addVersion`. */
  addRun(run: Run<S>): void {
    this.runs.push(run);
    addTo(this.runsByStep, run.step, run);
    if (!run.names) this.moduleRuns.push(run);
    const { edits, entries } = run;
    const isPlain = edits.length + entries.length === 0;
    const touched = isPlain
      ? []
      : [...edits.map(({ name }) => name), ...entries.flatMap((e) => e.names)];
    if (run.names)
      for (const name of new Set([...run.names, ...touched])) addTo(this.runsByName, name, run);
    for (const edit of edits) {
      this.changeCounts.set(edit.name, this.changeCountOf(edit.name) + 1);
      const { added, removed } = this.totalOf(run.step);
      this.totals[run.step] = { added: added + edit.added, removed: removed + edit.removed };
    }
    this.revision++;
  }

  /** Adds a run, and what its edits left as the latest versions. */
  apply(run: Run<S>): void {
    for (const { name, after } of run.edits) {
      this.addVersion(name, { time: run.invocation, step: run.step, snapshot: after });
    }
    this.addRun(run);
  }

  totalOf(step: number): ChangeCount {
    return this.totals[step] ?? { added: 0, removed: 0 };
  }

  changeCountOf(name: string): number {
    return this.changeCounts.get(name) ?? 0;
  }

  historyOf(name: string): readonly Version<S>[] {
    return this.histories.get(name) ?? [];
  }

  latest(name: string): S | undefined {
    return this.historyOf(name).at(-1)?.snapshot;
  }

  /** Whether it has a body at any time. */
  isFunction(name: string): boolean {
    return this.historyOf(name).some(({ snapshot }) => snapshot?.isDefinition);
  }

  get functionNames(): string[] {
    return [...this.histories.keys()].filter((name) => this.isFunction(name));
  }

  /** The function that changed first. */
  get firstChanged(): string | undefined {
    for (const name of this.changeCounts.keys()) if (this.isFunction(name)) return name;
    return undefined;
  }

  runAt(invocation: number): Run<S> | undefined {
    const run = this.runs.at(countLeading(this.runs, (other) => other.invocation < invocation));
    return run?.invocation === invocation ? run : undefined;
  }

  runsOfStep(step: number): readonly Run<S>[] {
    return this.runsByStep.get(step) ?? [];
  }

  /** In order: those on the function, those that touched it, and those of module passes. */
  runsOn(name: string): Run<S>[] {
    const all = [...(this.runsByName.get(name) ?? []), ...this.moduleRuns];
    return all.sort((a, b) => a.invocation - b.invocation);
  }

  /** One part, once this invocation has run. */
  snapshotAt(name: string, time: number): S | undefined {
    return this.historyOf(name).findLast((version) => version.time <= time)?.snapshot;
  }

  /** The module once this invocation has run. */
  stateAt(time: number): State<S> {
    return this.stateWith((version) => version.time <= time);
  }

  stateBefore(time: number): State<S> {
    return this.stateWith((version) => version.time < time);
  }

  /** Of each part, the last version that `isIn` accepts. */
  stateWith(isIn: (version: Version<S>) => boolean): State<S> {
    const state = new Map<string, S>();
    for (const [name, versions] of this.histories) {
      const snapshot = versions.findLast(isIn)?.snapshot;
      if (snapshot) state.set(name, snapshot);
    }
    return state;
  }
}
