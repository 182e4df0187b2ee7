/** What clang and the user's builds have made of the work. The tabs read their text from here, and need not know whether it was typed. */
import { create } from 'zustand';
import { asBuild, firstEngineOf, type Engine } from '../../link/engines';
import type { Work } from '../../link/work';
import type { BuildResult } from '../../workers/build/protocol';
import type { Compilation, Optimization } from '../../workers/clang/protocol';
import { useMemo } from 'react';
import { reviseWork, updateWork, useWork } from '../work';

export interface Made extends Compilation {
  /** `asking` waits for a click, before a download that the visitor may not want. */
  readonly status:
    | 'idle'
    | 'asking'
    | 'fetching'
    | 'compiling'
    | 'optimizing'
    | 'stopped'
    | 'unavailable';
  /** How much has been fetched, from 0 to 1. */
  readonly share: number;
  /** What LLVM's own pipeline made of the IR. */
  readonly optimization?: Optimization & { readonly ir: string };
  /** The same from the user's own builds: for the main pipeline, and for the second one. */
  readonly dumps?: {
    readonly ir: string;
    readonly first?: BuildResult;
    readonly second?: BuildResult;
  };
}

export const NOTHING_MADE: Made = {
  status: 'idle',
  share: 0,
  diagnostics: [],
  ir: undefined,
  located: undefined,
  optimization: undefined,
};

/** After an error in the C, `ir` is still that of the last text that compiled. */
export const useMade = create<Made>(() => NOTHING_MADE);

export function isBusy({ status }: Made): boolean {
  return status === 'fetching' || status === 'compiling' || status === 'optimizing';
}

export function irOf({ source, language }: Work): string {
  return language ? (useMade.getState().ir ?? '') : source;
}

export function useIr(): string {
  const work = useWork((state) => state.work);
  return useMade(() => irOf(work));
}

/** What the trace is opened on: IR, or the log of LLVM's own pipeline. */
function tracedText(work: Work): string {
  const { located = '', optimization, dumps } = useMade.getState();
  const engine = firstEngineOf(work);
  if (engine) return (asBuild(engine) ? dumps?.first : optimization)?.log ?? '';
  return work.language ? located : work.source;
}

/** The work as the tabs that follow the trace see it. */
export function tracedWork(work: Work): Work {
  if (!work.language && !work.engine) return work;
  return { ...work, source: tracedText(work), compare: work.engine ? undefined : work.compare };
}

/** The log to compare with. One of an older text would show differences that are none. */
export function rivalLogOf(work: Work): string | undefined {
  const { optimization, dumps } = useMade.getState();
  const rival = asBuild(work.engine) ? { ir: dumps?.ir, ...dumps?.second } : optimization;
  const isWanted = work.engine && work.compare !== undefined;
  return isWanted && rival?.ir === irOf(work) ? rival.log : undefined;
}

export function useAwaitsRival(): boolean {
  const work = useWork((state) => state.work);
  return useMade(
    () => work.engine !== undefined && work.compare !== undefined && !rivalLogOf(work),
  );
}

export function useTracedWork(): Work {
  const work = useWork((state) => state.work);
  const source = useMade(() => tracedText(work));
  return useMemo(() => ({ ...tracedWork(work), source }), [work, source]);
}

/** `O2` for `default<O2>`, if the pipeline is just that. */
export function levelOf(pipeline = ''): string | undefined {
  return /^\s*default<(O[0-3sz])>\s*$/.exec(pipeline)?.[1];
}

/** Leaves the C for the IR that it gave. */
export function takeIr(): void {
  const { ir } = useMade.getState();
  if (ir)
    reviseWork(
      { source: ir, language: undefined, compilerFlags: undefined },
      'The IR is now the input.',
    );
}

/** The steps of two engines have other numbers. */
export function chooseEngine(engine: Engine | undefined): void {
  updateWork({ engine, step: undefined, invocation: undefined, rewrite: undefined });
}
