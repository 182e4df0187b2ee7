/** A module going through irlab's passes. The module itself is never edited: every run has a copy. */
import { copyAround } from '../core/analysis/call-graph/reach';
import type { Module } from '../core/ir/module';
import { addTo } from '../core/support/lists';
import { printModule } from '../core/syntax/print-module';
import { ValueLabels } from '../core/syntax/value-labels';
import type { ChangeCount, Pair } from '../diff/align';
import { ModuleLister } from '../diff/module-listing';
import { countBetween, snapshotsOf, type ModuleSnapshot } from '../diff/snapshot';
import type { Call, Failure, Unit } from '../pipeline/invocation';
import type { RunSettings } from '../pipeline/invoker';
import { stagesOf } from '../pipeline/places';
import { Replayer } from '../pipeline/replay';
import { PipelineRun } from '../pipeline/run';
import { firstSteps, stepsIn, stepsWithModuleAfter, type Pipeline } from '../pipeline/tree';
import { Accountant } from './account';
import type { Account, LogLine, Place, StepSummary } from './protocol';
import { Recorder } from './recorder';
import { Recording, type Entry, type State } from './recording';
import { Stepper } from './stepper';
import { isLarge, recordAll } from './trace';
import type { FirstLook, Monitor, Replay, Trace, TraceStep } from './trace';
import { SourcePlaces } from '../core/ir/source-places';

/** With no function chosen, how many to try in search of one that changes. */
const MAX_TRIED = 20;

/** Leaves a run before an invocation that the monitor has refused. */
class Refused extends Error {
  constructor(
    readonly step: number,
    readonly failure: Failure,
  ) {
    super(failure.message);
  }
}

/** For a first look: the snapshots of the whole trace, and the id of the one function to run on. */
interface Part {
  readonly input: readonly ModuleSnapshot[];
  readonly only: number;
}

export class PipelineTrace implements Trace<ModuleSnapshot> {
  readonly matching = 'identity';
  readonly steps: readonly TraceStep[];
  readonly hasOptnone: boolean;
  readonly hasNoinline: boolean;
  readonly firstLook: Trace['firstLook'];
  recording: Recording<ModuleSnapshot>;
  keptSteps: number | undefined;
  places: SourcePlaces | undefined;
  private readonly input: readonly ModuleSnapshot[];
  private replayer: Replayer;
  private accountant: Accountant | undefined;
  private stepper: Stepper | undefined;
  private run: PipelineRun | undefined;
  private logs = new Map<number, LogLine[]>();
  private failed: { readonly step: number; readonly failure: Failure } | undefined;

  constructor(
    private readonly module: Module,
    private readonly pipeline: Pipeline,
    private readonly part?: Part,
  ) {
    const alone = stepsWithModuleAfter(pipeline);
    this.steps = pipeline.steps.map(({ text, pass, number }) => ({
      name: text,
      whenIdle: pass.whenIdle,
      hasModuleAfter: alone.has(number),
      isLoopPass: pass.unit === 'loop',
    }));
    this.input = part?.input ?? snapshotsOf(module);
    this.recording = new Recording(this.input);
    this.replayer = new Replayer(module, pipeline);
    this.hasOptnone = module.definitions.some((fn) => fn.attributes.fn.has('optnone'));
    const callees = module.definitions.filter(({ hasUses }) => hasUses);
    this.hasNoinline =
      pipeline.steps.some(({ pass }) => pass.name === 'inline') &&
      callees.length > 0 &&
      module.definitions.every(
        ({ attributes }) => attributes.fn.has('noinline') || attributes.fn.has('alwaysinline'),
      );
    if (!part && canGoAhead(pipeline) && isLarge(this.input)) {
      this.firstLook = (name) => this.lookAhead(name);
    }
  }

  get account(): Account | undefined {
    return this.accountant?.account;
  }

  get share(): number {
    return this.run?.progress ?? 0;
  }

  get summaries(): (StepSummary | undefined)[] {
    const { nodes } = this.replayer.pipeline;
    const done = stepsIn(nodes.slice(0, this.run?.nodesDone ?? 0)).length;
    return this.steps.map((_, index) => {
      const step = index + 1;
      const failure = this.failed?.step === step ? this.failed.failure : undefined;
      if (step > done && !failure && this.recording.runsOfStep(step).length === 0) return undefined;
      const isPartial = step > done && !failure;
      return { ...this.recording.totalOf(step), isPartial, failure, logs: this.logs.get(step) };
    });
  }

  /** Functions take turns, so when a step fails, those before it have not seen every function. */
  *record(monitor: Monitor): Generator<void> {
    for (;;) {
      const earlier = this.failed;
      yield* this.recordOnce(monitor);
      const { failed } = this;
      if (!failed || failed === earlier || !this.steps[failed.step - 1].hasModuleAfter) return;
      this.keptSteps = failed.step - 1;
      this.replayer = new Replayer(this.module, firstSteps(this.pipeline, this.keptSteps));
      this.logs = new Map([[failed.step, this.logs.get(failed.step) ?? []]]);
    }
  }

  private *recordOnce(monitor: Monitor): Generator<void> {
    const accountant = (this.accountant = new Accountant(this.pipeline.bisectLimit));
    const before = (call: Call): void => {
      const { step, pass, unit } = call;
      const subject = (): string => subjectOf(unit, run.module);
      const failure = monitor(pass.name, subject);
      if (failure) throw new Refused(step.number, failure);
      accountant.note(call, run.module);
      recorder.before(call);
    };
    const run = (this.run = this.start({ explain: true, verify: true, before }));
    const recorder = new Recorder(run.module, this.input, this.pipeline);
    this.recording = recorder.recording;
    this.places = new SourcePlaces(run.module);
    this.stepper = new Stepper(this.replayer, this.recording);
    try {
      for (const invocation of run) {
        const { step, logs, failure } = invocation;
        for (const line of logs) addTo(this.logs, step.number, line);
        if (failure) this.failed = { step: step.number, failure };
        else recorder.after(invocation);
        if (!failure && recorder.isUpToDate) yield;
      }
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      this.failed = error;
    }
  }

  private start(settings: RunSettings): PipelineRun {
    const { module, part, replayer } = this;
    if (!part) return replayer.run(settings);
    const chosen = ({ id }: { readonly id: number }): boolean => id === part.only;
    const copy = copyAround(module, module.definitions.filter(chosen), 1);
    const only = copy.definitions.find(chosen);
    return new PipelineRun(copy, replayer.pipeline, { ...settings, only });
  }

  /**
   * The diff of one function need not wait for thousands of others. It is a first look only: the
   * numbers of metadata depend on the others, and so do the few facts that passes read from callees.
   */
  private lookAhead(name: string | undefined): FirstLook | undefined {
    const { module, pipeline, input } = this;
    const definitions = input.flatMap((part) =>
      part.kind !== 'frame' && part.isDefinition ? part : [],
    );
    const chosen = definitions.find((part) => part.name === name);
    for (const { id, name: own } of chosen ? [chosen] : definitions.slice(0, MAX_TRIED)) {
      const trace = recordAll(new PipelineTrace(module, pipeline, { input, only: id }));
      if (trace.failed) return undefined;
      if (chosen || trace.recording.changeCountOf(own) > 0) return { name: own, trace };
    }
    return undefined;
  }

  listerOf(state: () => State<ModuleSnapshot>): ModuleLister {
    return new ModuleLister(() => state().values());
  }

  count(pair: Pair<ModuleSnapshot>): ChangeCount {
    return countBetween(pair);
  }

  replay(rewrite: Entry): Replay<ModuleSnapshot> | undefined {
    return this.stepper?.replay(rewrite);
  }

  *prepareReplay(rewrite: Entry): Generator<void> {
    if (!this.stepper?.has(rewrite)) yield* this.replayer.approach(rewrite.run.invocation);
  }

  output(place: Place): string {
    const { run, failed, recording } = this;
    const isHalfRewritten = failed !== undefined && failed.step !== (this.keptSteps ?? -1) + 1;
    if (place.step === undefined && run && !isHalfRewritten) return printModule(run.module);
    const last = recording.runs.findLast(({ edits }) => edits.length > 0);
    const isRecorded = place.step !== undefined && this.summaries[place.step - 1] !== undefined;
    if (!isRecorded && !last) return printModule(this.module);
    const [, after] = stagesOf(this.replayer).modulesAt(isRecorded ? place : { ...last });
    return printModule(after);
  }
}

/** With `cgscc(...)` or a module pass, what happens to one function depends on the others. */
function canGoAhead({ nodes, steps, bisectLimit }: Pipeline): boolean {
  return (
    nodes.length > 0 &&
    nodes.every((node) => node.kind === 'adaptor' && node.unit === 'function') &&
    steps.every(({ pass }) => !pass.userCode) &&
    bisectLimit === undefined
  );
}

function subjectOf(unit: Unit, module: Module): string {
  if (unit.kind === 'module') return 'the module';
  return new ValueLabels(module).of(unit.kind === 'scc' ? unit.functions[0] : unit.fn);
}
