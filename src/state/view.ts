/** What the Passes tab shows: the rows for the chosen step and function, and a followed value. */
import { create } from 'zustand';
import { asBuild, firstEngineOf, usesBuild } from '../link/engines';
import { WHOLE_MODULE } from '../workers/engine/protocol';
import type {
  Lead,
  Outline,
  Place,
  ValueHistory,
  ValueName,
  View,
  ViewRequest,
} from '../workers/engine/protocol';
import { usePreferences } from './preferences';
import { usePresenting } from './presenting';
import { afterRun, engine, useResults } from './results';
import { updateWork, useWork } from './work';

interface ViewState {
  readonly view?: View;
  /** The steps of the function that `view` shows. */
  readonly outline?: Outline;
  /** What `view` is the answer to. */
  readonly request?: ViewRequest;
  /** That of the results that `view` is of. */
  readonly subject?: string;
  readonly error?: string;
  readonly unfolded: readonly string[];
  readonly reasonCount: number;
  /** With a second pipeline and no step chosen: whether the comparison is shown, or "All". */
  readonly prefersComparison: boolean;
  readonly history?: ValueHistory;
  /** The value whose line was last asked for. `turn` is new each time, to scroll again. */
  readonly spotlight?: { readonly id: number; readonly turn: number };
}

/** How many reasons are listed at first, and how many more at each click. */
const REASONS_PER_PAGE = 200;

export const useView = create<ViewState>(() => ({
  unfolded: [],
  reasonCount: REASONS_PER_PAGE,
  prefersComparison: true,
}));

export function currentRequest(): ViewRequest {
  const { work } = useWork.getState();
  const { unfolded, prefersComparison, spotlight } = useView.getState();
  const { steps, isLog } = useResults.getState();
  const step = work.step && (isLog || work.step <= steps.length) ? work.step : undefined;
  // A pasted log has no pipeline to compare with another. That of a build has.
  const canCompare = work.compare !== undefined && (!isLog || usesBuild(work));
  return {
    step,
    invocation: step && work.invocation,
    rewrite: step && work.rewrite,
    compare: canCompare && step === undefined && prefersComparison,
    isTight: usePresenting.getState().isPresenting,
    function: work.function,
    hidden: usePreferences.getState().hidden,
    unfolded,
    spotlight: spotlight?.id,
  };
}

/** The fields of a request that say what is looked at. */
const PLACE = ['step', 'invocation', 'rewrite', 'compare', 'function', 'spotlight'] as const;

let asked = '';
let outlined = '';
let isAsking = false;
let turns = 0;
/** The row in the middle of the screen. */
let aroundRow: number | undefined;

/** One question at a time, so that a key that is held down leaves no queue of views to work out. */
async function refresh(): Promise<void> {
  const request = currentRequest();
  const { reasonCount, request: old, subject: oldSubject } = useView.getState();
  const { subject, revision } = useResults.getState();
  const key = JSON.stringify([request, reasonCount, revision]);
  if (isAsking || key === asked || revision === 0) return;
  [asked, isAsking] = [key, true];
  const staysPut =
    subject === oldSubject && PLACE.every((field) => old?.[field] === request[field]);
  const portion = { reasonCount, aroundRow: staysPut ? aroundRow : undefined };
  try {
    const view = await engine.ask((remote) => remote.view(request, portion));
    const outlineKey = `${revision} ${view?.function}`;
    const isNew = view && outlineKey !== outlined;
    const outline = isNew
      ? await engine.ask((remote) => remote.outline(view.function))
      : useView.getState().outline;
    if (view && outline) {
      outlined = outlineKey;
      useView.setState({ view, outline, request, subject, error: undefined });
    }
  } catch (error) {
    useView.setState({ error: error instanceof Error ? error.message : String(error) });
  } finally {
    isAsking = false;
  }
  await refresh();
}

/** What is chosen. It follows a click at once, and a link as soon as the engine has made sense of it. */
export function useChosenPlace(): Place {
  const step = useWork(({ work }) => work.step);
  const invocation = useWork(({ work }) => work.invocation);
  const answer = useView(({ view, request }) => {
    return request?.step === step && request?.invocation === invocation ? view?.place : undefined;
  });
  return answer ?? { step, invocation };
}

/** Rows that scrolling may reach before the worker has answered. */
const MARGIN = 60;
let isFetching = false;

/** Told which rows are on screen. Fetches more if they come near the end of those in the page. */
export async function showRows(first: number, last: number): Promise<void> {
  const middle = (aroundRow = Math.floor((first + last) / 2));
  const { view, request } = useView.getState();
  if (!view || !request || isFetching) return;
  const { start, rows } = view.window;
  const [from, to] = [Math.max(first - MARGIN, 0), Math.min(last + MARGIN, view.rowCount)];
  if (from >= start && to <= start + rows.length) return;
  isFetching = true;
  const window = await engine
    .ask((remote) => remote.rows(request, middle))
    .finally(() => (isFetching = false));
  const latest = useView.getState().view;
  // A new object makes the diff look again at what is on screen by now.
  if (!window || !latest || (latest === view && window.start === start)) return;
  useView.setState({ view: latest === view ? { ...view, window } : { ...latest } });
}

/** The whole, valid text after the chosen step or change, whatever the view leaves out. */
export async function chosenOutput(): Promise<string | undefined> {
  await afterRun();
  const { step, invocation } = useView.getState().view?.focus ?? {};
  return engine.ask((remote) => remote.output({ step, invocation }));
}

export function showMoreReasons(): void {
  useView.setState(({ reasonCount }) => ({ reasonCount: reasonCount + REASONS_PER_PAGE }));
}

/** Shows a step, one of its changes, or one rewrite. With none, shows the whole pipeline. */
export function showPlace({ step, invocation, rewrite }: Place): void {
  const { view, outline } = useView.getState();
  // The list is of the function that irlab chose, which must not change under the pointer.
  const isListed = outline?.isList && view?.function !== WHOLE_MODULE;
  const name = useWork.getState().work.function ?? (isListed ? view?.function : undefined);
  updateWork({ step, invocation, rewrite, function: name });
  useView.setState({ unfolded: [], prefersComparison: false });
}

export function showComparison(): void {
  updateWork({ step: undefined, invocation: undefined, rewrite: undefined });
  useView.setState({ unfolded: [], prefersComparison: true });
}

/** Sets the second pipeline and shows the comparison, or with `undefined` ends it. */
export function compareWith(compare: string | undefined): void {
  const ended = { engine: asBuild(firstEngineOf(useWork.getState().work)), firstEngine: undefined };
  updateWork(compare === undefined ? { compare, ...ended } : { compare });
  showComparison();
}

/** The chosen step stays. One invocation stays only if it has to do with that function. */
export function showFunction(name: string): void {
  const { step, invocation } = useView.getState().view?.place ?? {};
  const counts = useView.getState().view?.functions.find((own) => own.name === name);
  const isRelated = name === WHOLE_MODULE || (counts && counts.added + counts.removed > 0);
  // In a log, a step means nothing without its invocation.
  const place = useResults.getState().isLog ? { step: isRelated ? step : undefined } : {};
  const kept = { ...place, invocation: isRelated ? invocation : undefined };
  updateWork({ ...kept, function: name, rewrite: undefined, args: undefined });
  useView.setState({ unfolded: [] });
}

export function unfold(...keys: string[]): void {
  useView.setState(({ unfolded }) => ({ unfolded: [...unfolded, ...keys] }));
}

/** Scrolls to the line of a value, opening its fold if it is hidden in one. */
export function showValue(id: number): void {
  useView.setState({ spotlight: { id, turn: ++turns } });
}

export async function followValue(value: ValueName | number): Promise<void> {
  const request = useView.getState().request ?? currentRequest();
  const history = await engine.ask((remote) => remote.follow(request, value));
  if (history) useView.setState({ history, spotlight: { id: history.id, turn: ++turns } });
}

/** Goes to the value's function first, unless that is on screen. */
export async function followLead({ id, function: home }: Lead): Promise<void> {
  const shown = useView.getState().view?.function;
  if (home !== undefined && shown !== home && shown !== WHOLE_MODULE) showFunction(home);
  await followValue(id);
}

export function stopFollowing(): void {
  useView.setState({ history: undefined, spotlight: undefined });
}

export function startViewing(): void {
  useResults.subscribe((results, previous) => {
    // Ids belong to one run.
    if (results.functions !== previous.functions) {
      useView.setState({ history: undefined, spotlight: undefined, unfolded: [] });
    }
  });
  for (const store of [useWork, useResults, usePreferences, usePresenting, useView])
    store.subscribe(() => void refresh());
}
