/** Machine IR going through the legalizer. Every run works on copies of the functions. */
import { countChanges, type ChangeCount, type Pair } from '../diff/align';
import type { Lister, Section } from '../diff/listing';
import { idBase, machineSection } from '../diff/machine-listing';
import type { MachineFunction } from '../mir/function';
import { legalize, type LegalizerFailure } from '../mir/legalize';
import type { LegalizerSettings } from '../mir/legalize/legalizer';
import type { MachineModule } from '../mir/module';
import { printMachineModule, type PrintSettings } from '../mir/syntax/print';
import { remarksOfStep } from '../pipeline/legalizer-remarks';
import type { Remark } from '../pipeline/remarks';
import type { Failure, StepSummary } from './protocol';
import { Recording, type Entry, type Snapshot, type State } from './recording';
import type { Monitor, Replay, Trace, TraceStep } from './trace';

const LEGALIZER: TraceStep = {
  name: 'legalizer',
  whenIdle: 'every instruction is already legal on this CPU',
  hasModuleAfter: true,
};

/** What `llc` was asked to do. */
export interface MachineJob extends PrintSettings {
  readonly legalizes: boolean;
  readonly whenStuck: string;
  readonly settingsFor: (fn: MachineFunction) => LegalizerSettings;
}

type MachineSnapshot = Snapshot & Section;

export class MachineTrace implements Trace<MachineSnapshot> {
  readonly matching = 'identity';
  readonly steps: readonly TraceStep[];
  readonly recording: Recording<MachineSnapshot>;
  /** The results so far. */
  private readonly legalized: MachineFunction[] = [];
  private failure: Failure | undefined;
  private rewrites = 0;

  /** `onStuck` hears of the functions that stay illegal. */
  constructor(
    private readonly module: MachineModule,
    private readonly job: MachineJob,
    private readonly onStuck?: (failures: readonly LegalizerFailure[]) => void,
  ) {
    this.steps = job.legalizes ? [LEGALIZER] : [];
    this.recording = new Recording(module.functions.map((fn, at) => this.snapshotOf(fn, at)));
  }

  get share(): number {
    return this.legalized.length / (this.module.functions.length || 1);
  }

  get summaries(): StepSummary[] {
    const { failure } = this;
    const isPartial = this.legalized.length < this.module.functions.length && !failure;
    return this.steps.map(() => ({ ...this.recording.totalOf(1), isPartial, failure }));
  }

  /** Where `llc` stops at the first function that stays illegal, this goes on to show them all. */
  *record(monitor: Monitor): Generator<void> {
    const failures: LegalizerFailure[] = [];
    for (const [index, { name }] of this.job.legalizes ? this.module.functions.entries() : []) {
      this.failure = monitor(LEGALIZER.name, () => name);
      if (this.failure) return;
      const failure = this.legalize(index);
      if (failure) failures.push(failure);
      yield;
    }
    const fatal = failures.find(({ kind }) => {
      return kind === 'invalid' || (this.job.whenStuck === 'fail' && kind !== 'not covered');
    });
    this.failure = fatal && failureOf(fatal);
    if (failures.length > 0) this.onStuck?.(failures);
  }

  private legalize(index: number): LegalizerFailure | undefined {
    const fn = this.module.functions[index].clone();
    const { steps, failure } = legalize(fn, this.job.settingsFor(fn));
    this.legalized.push(fn);
    const base = idBase(index);
    // A run that went round in circles has more steps than anybody could look at.
    const shown = failure?.kind === 'hang' ? [] : steps;
    const remarks: Remark[] = shown.flatMap((step) => remarksOfStep(step, base - 1, base));
    const phrases = failure && [{ text: sentenceOfFailure(failure) }];
    if (phrases) remarks.push({ kind: 'note', functionId: base - 1, phrases, edits: [] });

    const { name } = fn;
    const pair = { before: this.recording.latest(name), after: this.snapshotOf(fn, index) };
    const count = this.count(pair);
    const edits = count.added + count.removed > 0 ? [{ name, ...pair, ...count }] : [];
    const entries: Entry[] = [];
    const place = { step: 1, pass: LEGALIZER.name };
    const run = { ...place, invocation: index + 1, names: [name], edits, entries };
    for (const remark of remarks) {
      const rewrite = remark.kind === 'rewrite' ? ++this.rewrites : undefined;
      const view = {
        ...place,
        kind: remark.kind,
        phrases: remark.phrases,
        rewrite,
        function: name,
      };
      entries.push({ view, remark, names: run.names, run });
    }
    this.recording.apply(run);
    return failure;
  }

  private snapshotOf(fn: MachineFunction, index: number): MachineSnapshot {
    const section = machineSection(fn, index, this.job);
    const [size, lineCount] = [fn.instructions.length, section.lines.length];
    return { ...section, isDefinition: true, size, lineCount };
  }

  listerOf(state: () => State<MachineSnapshot>): Lister<MachineSnapshot> {
    return { sectionOf: (snapshot) => snapshot, listing: () => [...state().values()] };
  }

  count(pair: Pair<MachineSnapshot>): ChangeCount {
    return countChanges(pair, this.matching);
  }

  replay(entry: Entry): Replay<MachineSnapshot> {
    const index = entry.run.invocation - 1;
    const earlier = entry.run.entries.filter(({ view }) => view.rewrite).indexOf(entry);
    const [before, after] = [earlier, earlier + 1].map((steps) => {
      const fn = this.module.functions[index].clone();
      legalize(fn, this.job.settingsFor(fn), steps);
      return this.snapshotOf(fn, index);
    });
    return { parts: new Map([[before.name, { before, after }]]) };
  }

  output(): string {
    const { module, legalized, failure } = this;
    const functions = module.functions.map((fn, at) => (!failure && legalized.at(at)) || fn);
    return printMachineModule({ ...module, functions }, this.job);
  }
}

export function sentenceOfFailure({ message, details }: LegalizerFailure): string {
  return details.length === 1 ? `${message}: ${details[0]}` : message;
}

/** The page takes details as a sign of a bug in irlab. */
function failureOf(failure: LegalizerFailure): Failure {
  const { kind, message, details } = failure;
  if (kind === 'hang' || kind === 'invalid') return { kind, message, details };
  return { kind: 'invalid', message: sentenceOfFailure(failure), details: [] };
}
