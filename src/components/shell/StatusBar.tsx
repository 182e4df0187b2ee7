import { CircleAlert, CircleCheck } from 'lucide-react';
import { asBuild, firstEngineOf } from '../../link/engines';
import { chosenBuild, servedAs, useBuilds } from '../../state/builds/served';
import { isBusy, useMade, useTracedWork } from '../../state/clang/made';
import { loadCompiling } from '../../state/clang/start';
import { useWork } from '../../state/work';
import type { ReactNode } from 'react';
import { counted } from '../../core/support/words';
import { engine, firstError, useResults } from '../../state/results';
import { useUserPass } from '../../state/my-pass/user-pass';
import { STORAGE_FAILURES, useStorage } from '../../state/saved/storage';
import { useView } from '../../state/view';
import { useIsSlow } from '../controls/use-is-slow';
import { Working } from '../controls/Working';

const FIELDS = { pipeline: 'pipeline', flags: 'flags', compare: 'comparison' };

function percent(share: number): string {
  return `${Math.floor(100 * share)}%`;
}

function useStatus(): { text: string; isGood: boolean } {
  const results = useResults();
  const { steps, functions, milliseconds = 0, commandError, crash } = results;
  const isWaiting = useUserPass((state) => state.isWaiting);
  const isOfClang = useWork(({ work }) => (work.language ?? work.engine) !== undefined);
  const loggedFunctions = useView(({ view }) => view?.functions.length ?? 0);
  const awaitsClang = useTracedWork().source === '' && isOfClang;
  const error = firstError(results);
  const failed = steps.find(({ summary }) => summary?.failure);
  if (error) return { text: `Error on line ${error.line}`, isGood: false };
  if (awaitsClang)
    return { text: `No result from ${chosenBuild() ? 'your LLVM' : 'clang'} yet`, isGood: false };
  if (commandError && isWaiting) return { text: 'The pass has not run', isGood: false };
  if (commandError) {
    return { text: `Error in the ${FIELDS[results.commandErrorIn ?? 'pipeline']}`, isGood: false };
  }
  if (crash) return { text: 'The engine stopped', isGood: false };
  if (failed) return { text: `${failed.name} failed`, isGood: false };
  if (results.isStopped) return { text: `Stopped at ${percent(results.share)}`, isGood: false };
  if (results.isLog) return { text: `Log · ${counted(loggedFunctions, 'function')}`, isGood: true };
  const time = `${Math.max(1, Math.round(milliseconds)).toLocaleString('en-US')} ms`;
  const passes = steps.length > 0 ? ` · ${counted(steps.length, 'pass', 'passes')} in ${time}` : '';
  return { text: `Valid · ${counted(functions.length, 'function')}${passes}`, isGood: true };
}

function NotSaved(): ReactNode {
  const failure = useStorage((state) => state.failure);
  if (!failure) return null;
  return (
    <strong className="not-saved" title={STORAGE_FAILURES[failure]}>
      Not saved: storage is {failure}
    </strong>
  );
}

export function StatusBar(): ReactNode {
  const { isRunning, runningPass, share, revision } = useResults();
  const { text, isGood } = useStatus();
  const isSlow = useIsSlow(isRunning);
  const clang = useMade(({ status }) => status);
  const isClangSlow = useIsSlow(clang === 'compiling' || clang === 'optimizing');
  const isClangBusy = useMade(isBusy);
  const isBuildBusy = useBuilds(({ status }) => status === 'running');
  const build = useWork(({ work }) => asBuild(firstEngineOf(work)));
  const label = useBuilds((builds) => build && servedAs(build, builds)?.label);
  const activity = runningPass ? `Running ${runningPass}…` : 'Reading…';
  return (
    <footer className="status-bar" aria-busy={isRunning || isClangBusy || isBuildBusy}>
      {isClangSlow ? (
        <Working onStop={() => void loadCompiling().then(({ stopClang }) => stopClang())}>
          {clang === 'optimizing' ? 'LLVM is optimizing…' : 'Compiling…'}
        </Working>
      ) : isSlow || (isRunning && revision === 0) ? (
        <Working onStop={() => engine.stop()}>
          {share > 0 && share < 1 ? `${percent(share)} · ${activity}` : activity}
        </Working>
      ) : (
        <>
          {isGood ? (
            <CircleCheck className="valid" aria-hidden />
          ) : (
            <CircleAlert className="invalid" aria-hidden />
          )}
          <output>{text}</output>
        </>
      )}
      <span className="spacer" />
      <NotSaved />
      <span>{label ? `Engine: ${label}` : 'Follows LLVM 22'}</span>
    </footer>
  );
}
