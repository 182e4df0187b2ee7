import './run.css';
import { useEffect, type ReactNode } from 'react';
import { isStale, useResults } from '../../state/results';
import { leaveCounterexample, runFunction, stopRunning, useRun } from '../../state/run';
import { updateWork, useWork } from '../../state/work';
import { Banner } from '../controls/Banner';
import { Button } from '../controls/Button';
import { useIsSlow } from '../controls/use-is-slow';
import { Working } from '../controls/Working';
import { useShowsOnly } from '../shell/sole-function';
import { Debugger } from './Debugger';
import { RunResults } from './RunResults';

const TYPING_PAUSE_MS = 200;

/** Runs again whenever the text has loaded anew, or the function, step or arguments change. */
function useAutomaticRun(): void {
  const loaded = useResults((results) => results.functions);
  const name = useWork(({ work }) => work.function);
  const step = useWork(({ work }) => work.step);
  const args = useWork(({ work }) => work.args);
  const example = useRun((state) => state.example);
  useEffect(() => {
    const timer = setTimeout(() => void runFunction(), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [loaded, name, step, args, example]);
}

function Arguments(): ReactNode {
  const report = useRun((state) => state.report);
  const args = useWork(({ work }) => work.args);
  if (!report?.function) return null;
  const { parameters } = report;
  const setArgument = (index: number, text: string): void =>
    updateWork({ args: parameters.map((_, at) => (at === index ? text : (args?.[at] ?? ''))) });
  return (
    <div className="bar wraps run-arguments">
      <code className="syntax-global">{report.function}</code>
      {parameters.length === 0 && <span className="muted">needs no arguments</span>}
      {parameters.map(({ name, type, placeholder }, index) => (
        <label key={name}>
          <code>
            <span className="syntax-type">{type}</span> {name}
          </code>
          <input
            className="field code"
            placeholder={placeholder}
            title={
              type === 'ptr'
                ? 'null, "text", i32 [1, 2, 3] or 64 bytes'
                : 'A value, poison or undef'
            }
            spellCheck={false}
            value={args?.[index] ?? ''}
            onChange={(event) => setArgument(index, event.target.value)}
          />
        </label>
      ))}
    </div>
  );
}

export default function RunTab(): ReactNode {
  useAutomaticRun();
  const { report, example, isBusy } = useRun();
  useShowsOnly(report?.function);
  const stale = useResults(isStale);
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
