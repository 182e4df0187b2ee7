/** What the Passes tab shows: the rows for the chosen step and function, and a followed value. */
import { create } from 'zustand';
import type { Row, ValueHistory, ValueName, View, ViewRequest } from '../workers/protocol';
import { usePreferences } from './preferences';
import { engine, useResults } from './results';
import { updateWork, useWork } from './work';

interface ViewState {
  readonly view?: View;
  /** What `view` is the answer to. */
  readonly request?: ViewRequest;
  readonly error?: string;
  readonly unfolded: readonly string[];
  /** With a second pipeline and no step chosen: whether the comparison is shown, or "All". */
  readonly prefersComparison: boolean;
  readonly history?: ValueHistory;
  /** The value whose line was last asked for. `turn` is new each time, to scroll again. */
  readonly spotlight?: { readonly id: number; readonly turn: number };
}

export const useView = create<ViewState>(() => ({ unfolded: [], prefersComparison: true }));

function currentRequest(): ViewRequest {
  const { work } = useWork.getState();
  const { unfolded, prefersComparison } = useView.getState();
  const step = work.step && work.step <= useResults.getState().steps.length ? work.step : undefined;
  return {
    step,
    rewrite: step && work.rewrite,
    compare: work.compare !== undefined && step === undefined && prefersComparison,
    function: work.function,
    hidden: usePreferences.getState().hidden,
    unfolded,
  };
}

let asked = '';
let turns = 0;

async function refresh(): Promise<void> {
  const request = currentRequest();
  const key = JSON.stringify([request, useResults.getState().revision]);
  if (key === asked || useResults.getState().revision === 0) return;
  asked = key;
  try {
    const view = await engine.ask((remote) => remote.view(request));
    if (view && key === asked) useView.setState({ view, request, error: undefined });
  } catch (error) {
    if (key === asked)
      useView.setState({ error: error instanceof Error ? error.message : String(error) });
  }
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

export function rowDefines(row: Row, id: number): boolean {
  return row.kind !== 'fold' && [row.before, row.after].some((cell) => cell?.ids.includes(id));
}

/** Scrolls to the line of a value, opening the folds if it is hidden in one. */
export function showValue(id: number): void {
  const rows = useView.getState().view?.rows ?? [];
  const isShown = rows.some((row) => rowDefines(row, id));
  if (!isShown) unfold(...rows.flatMap((row) => (row.kind === 'fold' ? row.key : [])));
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
