/** The engine as the page sees it. It knows nothing of workers, so tests can call it directly. */
import { afterEdit } from '../../core/support/text-edit';
import { PipelineTrace } from '../../trace/pipeline-trace';
import type { Monitor, Trace } from '../../trace/trace';
import { Viewer } from '../../trace/view/viewer';
import { breathe } from '../shared/breathe';
import { userPass } from '../shared/user-pass';
import { catalog } from './catalog';
import { CurrentInput } from './current-input';
import { openTraces } from './open-trace';
import { withoutAttributes } from './optnone';
import { repairSource } from './pasted';
import { sharerOf, type Sharer } from './sharer';
import { Warmer } from './warmer';
import type {
  Account,
  Catalog,
  EngineApi,
  ModuleText,
  NextChange,
  Outline,
  Place,
  Portion,
  RowWindow,
  RunEvent,
  RunRequest,
  SentRequest,
  SourceRepair,
  ValueHistory,
  ValueName,
  View,
  ViewRequest,
} from './protocol';

type Emit = (event: RunEvent) => void;

/** How long to work before letting messages in. */
const SLICE_MS = 60;
/** How long to work before telling the page, which then asks for its view again. */
const PROGRESS_MS = 250;
/** And at least this many times as long as that view took. */
const WORK_PER_VIEW = 4;
/** Enough for the page to ask for a first look, which would otherwise wait behind a large copy. */
const HEAD_START_MS = 100;
/** A message for each invocation would slow a long run, so later ones are only sampled. */
const MAX_REPORTED = 200;

/** Tells the page what runs, so that it can name what hangs, and refuses what hung before. */
function monitorFor({ fatal = [], reportsFrom = Infinity }: RunRequest, emit: Emit): Monitor {
  let tick = 0;
  let lastReport = 0;
  // A user's pass is far likelier to hang than any other.
  const from = userPass().passes.length > 0 ? 0 : reportsFrom;
  const isReported = (number: number): boolean => number <= MAX_REPORTED || number >= from;
  return (pass, subject) => {
    tick++;
    const death = fatal.find((activity) => activity.tick === tick);
    if (death) {
      const culprit = death.isExact ? pass : `A pass at or soon after ${pass}`;
      const message = `${culprit} stopped responding on ${subject()} and was ended`;
      return { kind: 'hang', message, details: [] };
    }
    if (!isReported(tick) && performance.now() - lastReport < SLICE_MS) return undefined;
    emit({ kind: 'running', tick, pass, isExact: isReported(tick + 1) });
    lastReport = performance.now();
    return undefined;
  };
}

/** Works for one slice of time, and tells whether that was all. */
function workOn(work: Generator<void>): boolean {
  const end = performance.now() + SLICE_MS;
  while (!work.next().done) if (performance.now() >= end) return false;
  return true;
}

export class Engine implements EngineApi {
  private readonly input = new CurrentInput();
  private readonly warmer = new Warmer();
  private viewer: Viewer | undefined;
  private sharer: Sharer | undefined;
  private source = '';
  private currentJob = 0;
  private stoppedJob = 0;
  private viewMs = 0;
  private preparing: Generator<void> | undefined;

  async run({ source, ...settings }: SentRequest, emit: Emit): Promise<void> {
    this.source = typeof source === 'string' ? source : afterEdit(this.source, source);
    const request = { ...settings, source: this.source };
    const job = ++this.currentJob;
    this.preparing = undefined;
    const { error } = userPass();
    emit({ kind: 'started', passError: error && { text: error.reason, line: error.line } });
    await breathe();
    if (job !== this.currentJob) return;
    try {
      const traces = openTraces(request, this.input, emit);
      const outcome = traces ? await this.record(traces, request, job, emit) : { milliseconds: 0 };
      if (job === this.currentJob) emit({ kind: 'done', ...outcome });
    } catch (error) {
      emit({ kind: 'crashed', message: (error instanceof Error && error.stack) || String(error) });
    }
  }

  private async record(
    traces: readonly Trace[],
    request: RunRequest,
    job: number,
    emit: Emit,
  ): Promise<{ milliseconds: number; isStopped?: boolean; account?: Account }> {
    const [trace, rival] = traces;
    const viewer = (this.viewer = new Viewer(trace, rival));
    this.sharer = sharerOf(trace, rival);
    emit({
      kind: 'loaded',
      steps: trace.steps.map(({ name }) => name),
      functions: trace.recording.functionNames,
      hasOptnone: trace.hasOptnone ?? false,
      hasNoinline: trace.hasNoinline,
      isLog: trace.isLog,
      hasFirstLook: trace.firstLook !== undefined,
    });
    if (trace.firstLook) await breathe(HEAD_START_MS);

    const monitor = monitorFor(request, emit);
    const work = (function* () {
      for (const own of traces) yield* own.record(monitor);
    })();
    const report = (): void => {
      const share = traces.reduce((sum, own) => sum + own.share, 0) / traces.length;
      emit({ kind: 'progress', share, summaries: trace.summaries });
    };
    let [milliseconds, reported] = [0, 0];
    let isDone = false;
    while (job === this.currentJob && job !== this.stoppedJob) {
      const start = performance.now();
      isDone = workOn(work);
      milliseconds += performance.now() - start;
      if (isDone) break;
      if (milliseconds - reported > Math.max(PROGRESS_MS, WORK_PER_VIEW * this.viewMs)) {
        reported = milliseconds;
        report();
      }
      await breathe();
    }
    viewer.isRecording = false;
    if (job === this.currentJob) report();
    return { milliseconds, isStopped: !isDone, account: isDone ? trace.account : undefined };
  }

  stop(): void {
    this.stoppedJob = this.currentJob;
  }

  warmUp(): void {
    const { trace } = this.viewer ?? {};
    if (trace instanceof PipelineTrace) void this.prepare(this.warmer.exercise(trace.groundwork));
  }

  view(request: ViewRequest, portion: Portion): View | undefined {
    const { viewer } = this;
    const start = performance.now();
    const view = viewer?.view(request, portion);
    this.viewMs = performance.now() - start;
    if (viewer && !viewer.isRecording) void this.prepare(viewer.prepare(request));
    return view;
  }

  /** Gets ready for what the user may do next, such as step through a view. Any later view or job ends that. */
  private async prepare(work: Generator<void>): Promise<void> {
    this.preparing = work;
    do await breathe();
    while (this.preparing === work && !workOn(work));
  }

  outline(name: string): Outline | undefined {
    return this.viewer?.outline(name);
  }

  walk(request: ViewRequest, distance: 1 | -1): Place | undefined {
    return this.viewer?.walk(request, distance);
  }

  rows(request: ViewRequest, aroundRow: number): RowWindow | undefined {
    return this.viewer?.rows(request, aroundRow);
  }

  follow(request: ViewRequest, value: ValueName | number): ValueHistory | undefined {
    return this.viewer?.follow(request, value);
  }

  output(place: Place): string | undefined {
    return this.viewer?.trace.output(place);
  }

  modulesAt(place: Place, isComparison: boolean): ModuleText[] | undefined {
    return this.sharer?.modulesAt(place, isComparison);
  }

  changeAfter(reader: string, invocation: number): NextChange {
    return this.sharer?.changeAfter(reader, invocation) ?? {};
  }

  repair(source: string, choice?: number): SourceRepair | undefined {
    return repairSource(source, choice);
  }

  withoutAttributes(source: string, names: readonly ('optnone' | 'noinline')[]): string {
    return withoutAttributes(source, names);
  }

  catalog(): Catalog {
    return catalog();
  }
}
