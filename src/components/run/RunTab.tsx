import './run.css';
import { useEffect, type ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { isStale, useResults } from '../../state/results';
import { leaveCounterexample, runFunction, stopRunning, useRun } from '../../state/run';
import { useView } from '../../state/view';
import { useWork } from '../../state/work';
import { Banner } from '../controls/Banner';
import { Button } from '../controls/Button';
import { useIsSlow } from '../controls/use-is-slow';
import { Working } from '../controls/Working';
import { useShowsOnly } from '../shell/sole-function';
import { Arguments } from './Arguments';
import { Debugger } from './Debugger';
import { RunResults } from './RunResults';

const TYPING_PAUSE_MS = 200;

/** Runs again whenever the text has loaded anew, or the function, step or inputs change. */
function useAutomaticRun(): void {
  const loaded = useResults((results) => results.functions);
  const commandError = useResults((results) => results.commandError);
  // With an error in the pipeline the engine loads nothing, but the input can still be run.
  const unloaded = useWork(({ work }) => commandError && work.source);
  const inputs = useWork(
    useShallow(({ work }) => [work.function, work.args, work.argv, work.stdin]),
  );
  const place = useView(({ view }) => JSON.stringify({ ...view?.focus, rewrite: undefined }));
  const example = useRun((state) => state.example);
  useEffect(() => {
    const timer = setTimeout(() => void runFunction(), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [loaded, commandError, unloaded, inputs, place, example]);
}

export default function RunTab(): ReactNode {
  useAutomaticRun();
  const { report, example, isBusy } = useRun();
  useShowsOnly(report?.function);
  const stale = useResults((results) => isStale({ ...results, commandError: undefined }));
  const isSlow = useIsSlow(isBusy);
  const leave = <Button label="Type my own" variant="outlined" onClick={leaveCounterexample} />;
  const again = <Button label="Run again" variant="outlined" onClick={() => void runFunction()} />;
  return (
    <div className={`pane run-tab ${stale ? 'stale' : ''}`} aria-busy={isBusy}>
      {example ? (
        <Banner actions={leave}>The arguments and memory are those of the counterexample.</Banner>
      ) : (
        <Arguments />
      )}
      {isSlow && (
        <Working floats onStop={stopRunning}>
          Running…
        </Working>
      )}
      {report?.error && (
        <Banner tone="warning" actions={again}>
          {report.error}
        </Banner>
      )}
      {report && report.results.length > 0 && (
        <>
          <RunResults results={report.results} />
          <Debugger results={report.results} />
        </>
      )}
    </div>
  );
}
