/** Answers the page's questions about a trace, while that is still being recorded too. */
import { groupedBy } from '../../core/support/lists';
import { countChanges, type ChangeCount } from '../../diff/align';
import { WHOLE_MODULE } from '../protocol';
import type {
  FunctionInfo,
  Outline,
  Place,
  Portion,
  RemarkView,
  RowWindow,
  ValueHistory,
  ValueName,
  View,
  ViewRequest,
} from '../protocol';
import type { Entry, Run, Snapshot } from '../recording';
import { isLarge, type FirstLook, type Trace } from '../trace';
import { historyOf } from './history';
import { nearMissesOf } from './near-misses';
import { idlenessOf, outlineOf, sumOf } from './outline';
import { editsOf, findPlace, placeOf, runsAt, runTitle, type Found } from './place';
import { reasonsOf, stopAt, stopsOf } from './reasons';
import { Rows } from './rows';
import { partBetween, sceneOf, type Scene } from './scene';
import { describeParting } from './parting';
import { subjectsOf } from '../../pipeline/remarks';

/** Keeps the last answer, for as long as the question stays the same. */
class Latest<Answer> {
  private known: { readonly key: string; readonly answer: Answer } | undefined;

  get(question: unknown, make: () => Answer): Answer {
    const key = JSON.stringify(question);
    if (this.known?.key !== key) this.known = { key, answer: make() };
    return this.known.answer;
  }
}

/** All of a view. It stays in the worker, and the page is sent a part. */
interface WholeView {
  readonly trace: Trace;
  readonly found: Found;
  readonly subject: string;
  readonly runs: readonly Run[];
  readonly scene: Scene;
  readonly rows: Rows;
}

/** From the input to each snapshot. A later trace may have kept some of them. */
const netCounts = new WeakMap<Snapshot, ChangeCount>();

export class Viewer {
  /** While it is set, a first look stands in for the trace. */
  isRecording = true;
  private readonly latest = {
    view: new Latest<WholeView>(),
    look: new Latest<FirstLook | undefined>(),
    outline: new Latest<Outline>(),
    stops: new Latest<Place[]>(),
    parting: new Latest<string>(),
    comparison: new Latest<Map<string, ChangeCount>>(),
  };
  private look: FirstLook | undefined;

  /** `rival` is of a second pipeline, on the same input. */
  constructor(
    readonly trace: Trace,
    readonly rival?: Trace,
  ) {}

  /** Differs whenever there is something new to show. */
  private get edition(): unknown {
    const { trace, rival, isRecording } = this;
    return [trace.recording.revision, trace.keptSteps, rival?.recording.revision, isRecording];
  }

  /** Gives nothing for a comparison until both pipelines are done. */
  view(request: ViewRequest, portion: Portion): View | undefined {
    if (request.compare && this.rival && this.isRecording) return undefined;
    const whole = this.wholeView(request);
    const { trace, found, subject, scene, rows } = whole;
    const { lastLineNumber, anchor, anchorEnd, isSpotlit, hasChanges } = rows;
    const place = placeOf(found);
    const remarks = scene.entries.map((entry) => withSourceLine(entry, trace));
    const notes = found.run ? editsOf(found.run, subject).flatMap(({ note }) => note ?? []) : [];
    return {
      place,
      ...titlesOf(whole),
      ...outcomeOf(whole),
      function: subject,
      functions: this.functionsOf(trace, found, request.compare),
      isFirstLook: trace !== this.trace,
      ...{ lastLineNumber, anchor, anchorEnd, isSpotlit, hasChanges },
      rowCount: rows.count,
      window: rows.around(portion.aroundRow ?? anchor),
      reasons: reasonsOf(remarks, place, portion.reasonCount, () => this.stops(subject)),
      notes:
        request.compare && this.rival?.isLog
          ? [this.parting(this.rival, subject)]
          : [...new Set(notes)],
    };
  }

  rows(request: ViewRequest, aroundRow: number): RowWindow {
    return this.wholeView(request).rows.around(aroundRow);
  }

  outline(subject: string): Outline {
    return this.latest.outline.get([subject, this.edition], () => {
      const look = this.firstLook({ function: subject });
      const outline = outlineOf(this.trace, subject);
      if (!look || !outline.isList) return outline;
      // The invocations of a first look have other numbers than they will have.
      const { rows, ...facts } = outlineOf(look.trace, subject);
      return { ...facts, rows: rows.map((row) => ({ ...row, invocation: undefined })) };
    });
  }

  walk(request: ViewRequest, distance: 1 | -1): Place | undefined {
    const found = findPlace(this.trace, request);
    const stops = this.stops(this.subjectOf(request, found));
    return stops[Math.max(stopAt(stops, placeOf(found)), 0) + distance];
  }

  follow(request: ViewRequest, value: ValueName | number): ValueHistory | undefined {
    const history = this.historyOf(request, value);
    return (
      history && {
        ...history,
        nearMisses: nearMissesOf(this.wholeView(request).trace.recording, history.id),
      }
    );
  }

  private historyOf(request: ViewRequest, value: ValueName | number): ValueHistory | undefined {
    const { trace, subject, scene } = this.wholeView(request);
    if (typeof value === 'number') return historyOf(trace.recording, value, subject);
    const sides = scene.parts.at(value.part ?? 0)?.sections.map((pair) => pair[value.side]);
    const id = sides?.find((side) => side?.name === value.section)?.valueIds?.get(value.name);
    if (id === undefined) return undefined;
    return historyOf(trace.recording, scene.recordedId?.(id) ?? id, value.section, value.name);
  }

  /** Work that makes the first step through the rewrites of a view quick. */
  *prepare(request: ViewRequest): Generator<void> {
    const { found, scene } = this.wholeView(request);
    const rewrite = found.rewrite ?? scene.entries.find(({ view }) => view.rewrite);
    if (rewrite && this.trace.prepareReplay) yield* this.trace.prepareReplay(rewrite);
  }

  private parting(llvm: Trace, subject: string): string {
    const names = subject === WHOLE_MODULE ? this.trace.recording.functionNames : [subject];
    return this.latest.parting.get([subject, this.edition], () =>
      describeParting(this.trace, llvm, names),
    );
  }

  private stops(subject: string): Place[] {
    const key = [subject, this.edition];
    return this.latest.stops.get(key, () => stopsOf(this.trace, outlineOf(this.trace, subject)));
  }

  private firstLook(request: Place & Pick<ViewRequest, 'function'>): FirstLook | undefined {
    const { function: wanted = this.trace.edited, invocation } = request;
    if (!this.isRecording || wanted === WHOLE_MODULE || invocation !== undefined) return undefined;
    if (wanted !== undefined && wanted === this.look?.name) return this.look;
    return (this.look = this.latest.look.get(wanted ?? '', () => this.trace.firstLook?.(wanted)));
  }

  private wholeView(request: ViewRequest): WholeView {
    return this.latest.view.get([request, this.edition], () => {
      const look = this.firstLook(request);
      const trace = look?.trace ?? this.trace;
      // A first look numbers the rewrites of its function alone.
      const found = findPlace(trace, look ? { step: request.step } : request);
      const subject = look?.name ?? this.subjectOf(request, found);
      const rival = request.compare ? this.rival : undefined;
      const runs = rival ? [] : runsAt(trace, found, subject);
      const scene = rival
        ? comparison(trace, rival, subject)
        : sceneOf(trace, found, runs, subject);
      const rows = new Rows(
        scene,
        request,
        (id) => trace.places?.lineOf(id) ?? rival?.places?.lineOf(id),
      );
      return { trace, found, subject, runs, scene, rows };
    });
  }

  /** A large module opens on the function that was edited, or else the first that the place changes. */
  private subjectOf(
    { function: wanted = this.trace.edited, compare }: ViewRequest,
    found: Found,
  ): string {
    const { recording } = this.trace;
    if (wanted === WHOLE_MODULE || (wanted && recording.isFunction(wanted))) return wanted;
    if (!isLarge(recording.stateAt(0).values())) return WHOLE_MODULE;
    const candidates = found.step || compare ? this.functionsOf(this.trace, found, compare) : [];
    const changed = candidates.find(({ added, removed }) => added + removed > 0);
    const first = found.rewrite?.names.at(0) ?? changed?.name ?? recording.firstChanged;
    return first ?? recording.functionNames.at(0) ?? WHOLE_MODULE;
  }

  private functionsOf(trace: Trace, found: Found, isComparison?: boolean): FunctionInfo[] {
    const { recording } = trace;
    const runs = found.step === undefined ? [] : runsAt(trace, found, WHOLE_MODULE);
    const byName = groupedBy(
      runs.flatMap(({ edits }) => edits),
      ({ name }) => name,
    );
    const rival = isComparison ? this.rival : undefined;
    const countOf = (name: string): ChangeCount => {
      if (rival) return this.comparisonCounts(rival).get(name) ?? sumOf([]);
      return found.step === undefined ? this.netCount(trace, name) : sumOf(byName.get(name) ?? []);
    };
    return recording.functionNames.map((name) => {
      return { name, ...countOf(name), changeCount: rival ? 0 : recording.changeCountOf(name) };
    });
  }

  private netCount(trace: Trace, name: string): ChangeCount {
    const pair = {
      before: trace.recording.snapshotAt(name, 0),
      after: trace.recording.latest(name),
    };
    const key = pair.after ?? pair.before;
    if (!key || pair.before === pair.after) return sumOf([]);
    const count = netCounts.get(key) ?? trace.count(pair);
    netCounts.set(key, count);
    return count;
  }

  private comparisonCounts(rival: Trace): Map<string, ChangeCount> {
    return this.latest.comparison.get(this.edition, () => {
      const { sections } = comparison(this.trace, rival, WHOLE_MODULE).parts[0];
      const named = sections.map(
        (pair) => [(pair.after ?? pair.before)?.name ?? '', pair] as const,
      );
      const functions = named.filter(([name]) => this.trace.recording.isFunction(name));
      return new Map(functions.map(([name, pair]) => [name, countChanges(pair, 'text')]));
    });
  }
}

function withSourceLine({ view, remark }: Entry, { places }: Trace): RemarkView {
  const sourceLine =
    places?.isEmpty === false &&
    subjectsOf(remark)
      .map((id) => places.lineOf(id))
      .find(Boolean);
  return sourceLine ? { ...view, sourceLine } : view;
}

function comparison(own: Trace, rival: Trace, subject: string): Scene {
  const failure = rival.summaries.find((summary) => summary?.failure)?.failure;
  if (failure) throw new Error(failure.message);
  if (rival.summaries.some((summary) => summary?.isPartial ?? true)) {
    throw new Error('The second pipeline was stopped before its end.');
  }
  const [before, after] = [own, rival].map((trace) => {
    return { trace, state: trace.recording.stateAt(Infinity) };
  });
  const parts = [partBetween(before, after, subject)];
  return { parts, matching: 'text', entries: [], editsOf: () => [] };
}

/** Of the changes of a step that takes turns with others, Graph and Run show the first. */
function titlesOf(view: WholeView): Pick<View, 'title' | 'focus' | 'focusTitle'> {
  const { trace, found, runs, subject } = view;
  const focus = { ...placeOf(found), stepCount: trace.keptSteps };
  if (found.step === undefined) return { focus };
  const { name, hasModuleAfter } = trace.steps[found.step - 1];
  if (hasModuleAfter)
    return { title: name, focus: { ...focus, invocation: undefined }, focusTitle: name };
  const chosen = found.run ?? found.rewrite?.run;
  const run = chosen ?? runs.find((own) => editsOf(own, subject).length > 0) ?? runs.at(0);
  const focusTitle = run ? runTitle(run, subject) : name;
  return {
    title: chosen ? focusTitle : name,
    focus: { ...focus, invocation: run?.invocation },
    focusTitle,
  };
}

function outcomeOf({ trace, found, runs, subject }: WholeView): Pick<View, 'isComplete' | 'idle'> {
  const { summaries, steps } = trace;
  const own = found.step === undefined ? summaries : [summaries[found.step - 1]];
  const isDone = own.every((summary) => summary && !summary.isPartial && !summary.failure);
  const isComplete = isDone || found.run !== undefined;
  if (!isComplete || runs.some((run) => editsOf(run, subject).length > 0)) return { isComplete };
  const step = found.step ?? (steps.length === 1 ? 1 : undefined);
  return { isComplete, idle: step ? idlenessOf(trace, step, runs, subject) : { status: 'idle' } };
}
