/** What a view compares: one pair of states, or the changes of a step one after another. */
import { alignSections, type Matching, type Pair } from '../../diff/align';
import type { Lister, Section } from '../../diff/listing';
import type { RecordedEdit } from '../../pipeline/remarks';
import { WHOLE_MODULE, type Place } from '../protocol';
import type { Entry, Run, Snapshot, State } from '../recording';
import type { Trace } from '../trace';
import { editsOf, entriesIn, runTitle, type Found } from './place';
import { aroundRewrite, aroundStep } from './states';

export interface Part {
  /** Set where there are several parts. */
  readonly title?: { readonly text: string; readonly place: Place };
  readonly sections: readonly Pair<Section>[];
}

export interface Scene {
  readonly parts: readonly Part[];
  readonly matching: Matching;
  /** What was said between the two sides. */
  readonly entries: readonly Entry[];
  /** The edits that explain the differences, for each of `entries`. */
  readonly editsOf: (entry: Entry) => readonly RecordedEdit[];
  /** The id that the rest of the trace has for a value of the scene, if that is another. */
  readonly recordedId?: (id: number) => number;
}

/** One state of a trace. */
export interface Side {
  readonly trace: Trace;
  readonly state: State<Snapshot>;
}

export function partBetween(before: Side, after: Side, subject: string): Part {
  const [old, now] = [before, after].map(({ trace, state }) =>
    trace.listerOf(() => state, subject),
  );
  if (subject === WHOLE_MODULE) return { sections: alignSections(old.listing(), now.listing()) };
  const pair = { before: before.state.get(subject), after: after.state.get(subject) };
  return { sections: [sectionsOf(pair, old, now)] };
}

function sectionsOf(
  { before, after }: Pair<Snapshot>,
  old: Lister<Snapshot>,
  now: Lister<Snapshot>,
): Pair<Section> {
  return { before: before && old.sectionOf(before), after: after && now.sectionOf(after) };
}

/** `runs` are those that `runsAt` gives. */
export function sceneOf(trace: Trace, found: Found, runs: readonly Run[], subject: string): Scene {
  const entries = entriesIn(runs, subject);
  const scene = { matching: trace.matching, entries, editsOf: ({ remark }: Entry) => remark.edits };
  const { rewrite } = found;
  const replay = rewrite && trace.replay?.(rewrite);
  if (!replay) return { ...scene, parts: partsOf(trace, found, runs, subject) };

  const [before, after] = aroundRewrite(trace, rewrite, replay).map((state) => ({ trace, state }));
  const phrases = replay.phrases ?? rewrite.view.phrases;
  const current = { ...rewrite, view: { ...rewrite.view, phrases } };
  return {
    ...scene,
    parts: [partBetween(before, after, subject)],
    entries: entries.map((entry) => (entry === rewrite ? current : entry)),
    editsOf: (entry) => (entry === current ? entry.remark.edits : []),
    recordedId: replay.recordedId,
  };
}

function partsOf(trace: Trace, { step }: Found, runs: readonly Run[], subject: string): Part[] {
  const { recording } = trace;
  const between = (before: State<Snapshot>, after: State<Snapshot>): Part[] => [
    partBetween({ trace, state: before }, { trace, state: after }, subject),
  ];
  if (step === undefined || trace.steps[step - 1].hasModuleAfter)
    return between(...aroundStep(trace, step));

  const changes = runs.filter((run) => editsOf(run, subject).length > 0);
  if (changes.length > 1)
    return changes.map((run) => titled(partOfRun(trace, run, subject), run, subject));
  const [change] = changes;
  const isWhole = subject === WHOLE_MODULE && !change?.edits.some(({ isExcerpt }) => isExcerpt);
  if (change && !isWhole) return [partOfRun(trace, change, subject)];
  const time = (change ?? runs.at(0))?.invocation ?? Infinity;
  const after = recording.stateAt(time);
  return between(change ? recording.stateBefore(time) : after, after);
}

/** Only what the run edited. Its two states are put together only if a line needs their numbers. */
function partOfRun(trace: Trace, run: Run, subject: string): Part {
  const old = trace.listerOf(() => trace.recording.stateBefore(run.invocation), subject);
  const now = trace.listerOf(() => trace.recording.stateAt(run.invocation), subject);
  return { sections: editsOf(run, subject).map((edit) => sectionsOf(edit, old, now)) };
}

function titled(part: Part, run: Run, subject: string): Part {
  const { step, invocation, names = [] } = run;
  const preposition = run.loop === undefined ? 'on' : 'in';
  const text =
    names.length > 0 ? `${runTitle(run, subject)} ${preposition} ${names.join(', ')}` : run.pass;
  return { ...part, title: { text, place: { step, invocation } } };
}
