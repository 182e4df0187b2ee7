/** A module going through irlab's passes. The module itself is never edited: every run has a copy. */
import type { Module } from '../core/ir/module';
import { SourcePlaces } from '../core/ir/source-places';
import { addTo } from '../core/support/lists';
import { Slots } from '../core/syntax/print/numbering';
import { printModule } from '../core/syntax/print-module';
import { ValueLabels } from '../core/syntax/value-labels';
import type { ChangeCount, Pair } from '../diff/align';
import { ModuleLister } from '../diff/module-listing';
import { countBetween, type ModuleSnapshot } from '../diff/snapshot';
import type { Call, Failure, Unit } from '../pipeline/invocation';
import { Replayer } from '../pipeline/replay';
import type { PipelineRun } from '../pipeline/run';
import { firstSteps, stepsIn, stepsWithModuleAfter, type Pipeline } from '../pipeline/tree';
import { Accountant } from './account';
import { Groundwork } from './groundwork';
import { WHOLE_MODULE, type Account, type LogLine, type Place, type StepSummary } from './protocol';
import { Recorder } from './recorder';
import { Recording, type Entry, type State } from './recording';
import { Stepper } from './stepper';
import { isLarge } from './trace';
import type { Monitor, Replay, Trace, TraceStep } from './trace';
import type { JoinedTurns } from './turns/join';
import { Shortcuts, type Assembly } from './turns/shortcuts';
import { takesTurns, TurnCounter } from './turns/turn';
import { statesAt } from './view/states';

/** Leaves a run before an invocation that the monitor has refused. */
class Refused extends Error {
  constructor(
    readonly step: number,
    readonly failure: Failure,
  ) {
    super(failure.message);
  }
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

  /** Set where functions take turns, in a module so large that this is worth using. */
  private readonly shortcuts: Shortcuts | undefined;
  /** Set if the recording was put together from turns, with no run of its own. */
  private joined: JoinedTurns | undefined;

  /** With `command`, which stands for the pipeline, it uses and leaves results in the groundwork. */
  constructor(
    private readonly module: Module,
    private readonly pipeline: Pipeline,
    readonly groundwork = new Groundwork(module),
    private readonly command?: string,
  ) {
    const alone = stepsWithModuleAfter(pipeline);
    this.steps = pipeline.steps.map(({ text, pass, number }) => ({
      name: text,
      whenIdle: pass.whenIdle,
      hasModuleAfter: alone.has(number),
      isLoopPass: pass.unit === 'loop',
    }));
    this.input = groundwork.snapshots;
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
    if (!takesTurns(pipeline) || !isLarge(this.input)) return;
    const shortcuts = (this.shortcuts = new Shortcuts(groundwork, pipeline, command));
    this.firstLook = (name) => {
      const look = shortcuts.lookAhead(name);
      if (!look) return undefined;
      const trace = new PipelineTrace(module, pipeline, groundwork);
      trace.show(look);
      return { name: look.name, trace };
    };
  }

  get account(): Account | undefined {
    return this.joined ? { omitted: [], runCount: this.joined.runCount } : this.accountant?.account;
  }

  get edited(): string | undefined {
    return this.groundwork.edited;
  }

  get share(): number {
    return this.joined ? 1 : (this.run?.progress ?? 0);
  }

  get summaries(): (StepSummary | undefined)[] {
    const { nodes } = this.replayer.pipeline;
    const done = stepsIn(this.joined ? nodes : nodes.slice(0, this.run?.nodesDone ?? 0)).length;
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
    const reused = this.shortcuts && (yield* this.shortcuts.reuseKept());
    if (reused) return this.show(reused);
    if (this.command !== undefined) this.groundwork.kept = undefined;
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
      counter.note(call);
      recorder.before(call);
    };
    const run = (this.run = this.replayer.run({ explain: true, verify: true, before }));
    const recorder = new Recorder(run.module, this.input, this.pipeline);
    const counter = new TurnCounter(recorder.recording);
    this.recording = recorder.recording;
    const places = (this.places = new SourcePlaces(run.module));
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
    if (!this.failed) this.shortcuts?.keepRun(run, counter, places);
  }

  private show({ joined, places, stepper }: Assembly): void {
    this.joined = joined;
    this.recording = joined.recording;
    this.places = places;
    this.stepper = stepper;
  }

  /**
   * `opt`'s numbers for metadata depend on what became of all other functions. So where a function
   * may go ahead, it is shown with the input's numbers, and further ones for what is new in it.
   */
  listerOf(state: () => State<ModuleSnapshot>, subject = WHOLE_MODULE): ModuleLister {
    const snapshots = (): Iterable<ModuleSnapshot> => state().values();
    if (!this.shortcuts || subject === WHOLE_MODULE) return new ModuleLister(snapshots);
    return new ModuleLister(snapshots, () => {
      const slots = new Slots(this.groundwork.slots());
      const snapshot = state().get(subject);
      if (snapshot?.kind === 'function') snapshot.addSlotsTo(slots);
      return slots;
    });
  }

  count(pair: Pair<ModuleSnapshot>): ChangeCount {
    return countBetween(pair);
  }

  replay(rewrite: Entry): Replay<ModuleSnapshot> | undefined {
    return this.stepper?.replay(rewrite);
  }

  *prepareReplay(rewrite: Entry): Generator<void> {
    if (!this.joined && !this.stepper?.has(rewrite))
      yield* this.replayer.approach(rewrite.run.invocation);
  }

  output(place: Place): string {
    const { run, failed } = this;
    if (place.step === undefined && run && !failed) return printModule(run.module);
    const [, after] = statesAt(this, place).states;
    return this.listerOf(() => after).text();
  }
}

function subjectOf(unit: Unit, module: Module): string {
  if (unit.kind === 'module') return 'the module';
  return new ValueLabels(module).of(unit.kind === 'scc' ? unit.functions[0] : unit.fn);
}
