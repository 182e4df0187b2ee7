/** What the Passes tab shows: the rows for the chosen step and function, and a followed value. */
import { create } from 'zustand';
import type { ValueHistory, ValueName, View, ViewRequest } from '../workers/engine/protocol';
import { usePreferences } from './preferences';
import { engine, useResults } from './results';
import { updateWork, useWork } from './work';

interface ViewState {
  readonly view?: View;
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

function currentRequest(): ViewRequest {
  const { work } = useWork.getState();
  const { unfolded, prefersComparison, spotlight } = useView.getState();
  const step = work.step && work.step <= useResults.getState().steps.length ? work.step : undefined;
  return {
    step,
    rewrite: step && work.rewrite,
    compare: work.compare !== undefined && step === undefined && prefersComparison,
    function: work.function,
    hidden: usePreferences.getState().hidden,
    unfolded,
    spotlight: spotlight?.id,
  };
}

/** The fields of a request that say what is looked at. */
const PLACE = ['step', 'rewrite', 'compare', 'function', 'spotlight'] as const;

let asked = '';
let turns = 0;
/** The row in the middle of the screen. */
let aroundRow: number | undefined;

async function refresh(): Promise<void> {
  const request = currentRequest();
  const { reasonCount } = useView.getState();
  const key = JSON.stringify([request, reasonCount, useResults.getState().revision]);
  if (key === asked || useResults.getState().revision === 0) return;
  asked = key;
  const { request: old, subject: oldSubject } = useView.getState();
  const { subject } = useResults.getState();
  const staysPut =
    subject === oldSubject && PLACE.every((field) => old?.[field] === request[field]);
  const portion = { reasonCount, aroundRow: staysPut ? aroundRow : undefined };
  try {
    const view = await engine.ask((remote) => remote.view(request, portion));
    if (view && key === asked) useView.setState({ view, request, subject, error: undefined });
  } catch (error) {
    if (key === asked)
      useView.setState({ error: error instanceof Error ? error.message : String(error) });
  }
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

/** The whole, valid text after the chosen step, whatever the view leaves out. */
export function chosenOutput(): Promise<string | undefined> {
  return engine.ask((remote) => remote.output(useView.getState().request?.step));
}

export function showMoreReasons(): void {
  useView.setState(({ reasonCount }) => ({ reasonCount: reasonCount + REASONS_PER_PAGE }));
}

/** Shows one step, or one rewrite of it. With neither, shows the whole pipeline. */
export function showStep(step?: number, rewrite?: number): void {
  updateWork({ step, rewrite });
  useView.setState({ unfolded: [], prefersComparison: false });
}

export function showComparison(): void {
  updateWork({ step: undefined, rewrite: undefined });
  useView.setState({ unfolded: [], prefersComparison: true });
}

/** Sets the second pipeline and shows the comparison, or with `undefined` ends it. */
export function compareWith(compare: string | undefined): void {
  updateWork({ compare });
  showComparison();
}

export function showFunction(name: string): void {
  updateWork({ function: name, rewrite: undefined, args: undefined });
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
  for (const store of [useWork, useResults, usePreferences, useView])
    store.subscribe(() => void refresh());
}
