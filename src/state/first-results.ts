/** On a first visit the network belongs to the first diff. Larger downloads wait here for it. */
import { useResults } from './results';
import { useView } from './view';
import { useWork } from './work';

/** A text this long may keep the engine busy for longer than the editor takes to arrive. */
const LONG_TEXT = 100_000;
/** For a pipeline that is slow or never ends, counted from when the engine has arrived. */
const PATIENCE_MS = 2000;

function isWaitOver(): boolean {
  const { isRunning, revision } = useResults.getState();
  const { view, error } = useView.getState();
  const hasNothingToShow = !isRunning && revision === 0;
  const isLong = useWork.getState().work.source.length > LONG_TEXT;
  return view !== undefined || error !== undefined || hasNothingToShow || isLong;
}

export async function afterFirstResults(): Promise<void> {
  const isCached = Boolean(navigator.serviceWorker?.controller);
  if (isCached || isWaitOver()) return;
  const { diagnostics: beforeEngine } = useResults.getState();
  let stops: (() => void)[] = [];
  await new Promise<void>((resolve) => {
    const look = (): void => {
      if (isWaitOver()) resolve();
      else if (useResults.getState().diagnostics !== beforeEngine) setTimeout(resolve, PATIENCE_MS);
    };
    stops = [useResults, useView].map((store) => store.subscribe(look));
  });
  for (const stop of stops) stop();
  // Let the page draw it.
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}
