/** The Fuzz tab: the hunt that is running or has run, and what can be done with its findings. */
import { create } from 'zustand';
import { PROFILE_NAMES, USUAL_COUNT, type Catch, type HuntReport } from '../fuzz/protocol';
import type { BuildName } from '../link/engines';
import type { Work } from '../link/format';
import { CannotHunt, newHunt } from '../workers/client/hunter-pool';
import type { HuntRequest } from '../workers/fuzz/protocol';
import {
  chosenAccess,
  chosenBuild,
  keepingAgreement,
  lacksAccess,
  NO_ACCESS,
} from './builds/served';
import { useUserPass } from './my-pass/user-pass';
import { savedHunt } from './saved/hunts';
import { lessonPlaceOf, replaceWork, useWork } from './work';
import { irOf } from './clang/made';

/** The `fuzzProfile` that stands for mutations of the source. */
export const MUTATE_INPUT = 'input';

const MILLISECONDS_PER_UPDATE = 150;

export interface HuntRun {
  readonly request: HuntRequest;
  /** The user's pass, as it was. */
  readonly pass?: string;
  /** The user's own LLVM, if the hunt is in that. */
  readonly engine?: BuildName;
  readonly firstSeed: number;
  readonly count: number;
  readonly report: HuntReport;
  readonly state: 'running' | 'finished' | 'stopped';
}

interface HuntState {
  readonly run?: HuntRun;
  readonly error?: string;
}

export const useHunt = create<HuntState>(() => ({}));

let stopRunning: (() => void) | undefined;

function requestOf(work: Work): HuntRequest {
  const { pipeline = '', flags = '', fuzzProfile } = work;
  const profile = PROFILE_NAMES.find((name) => name === fuzzProfile);
  return {
    pipeline,
    flags,
    profile,
    original: fuzzProfile === MUTATE_INPUT ? irOf(work) : undefined,
  };
}

export async function startHunt(): Promise<void> {
  stopHunt();
  if (lacksAccess()) return useHunt.setState({ error: NO_ACCESS });
  const { work } = useWork.getState();
  const { fuzzSeed: firstSeed = 0, fuzzCount: count = USUAL_COUNT } = work;
  const setup = {
    request: requestOf(work),
    pass: useUserPass.getState().allowed,
    engine: chosenBuild(),
    firstSeed,
    count,
  };
  const hunt = newHunt(setup.request, { firstSeed, count }, chosenAccess());
  let savedCatches = '[]';
  const show = (state: HuntRun['state']): void => {
    const run = { ...setup, report: hunt.report, state };
    useHunt.setState({ run, error: undefined });
    const catches = JSON.stringify(run.report.catches.map(({ snapshot }) => snapshot));
    const isOver = state !== 'running' && run.report.tried > 0;
    if (isOver || catches !== savedCatches) savedHunt.save(run);
    savedCatches = catches;
  };
  const timer = setInterval(() => show('running'), MILLISECONDS_PER_UPDATE);
  let isOver = false;
  const end = (state: HuntRun['state']): void => {
    if (isOver) return;
    isOver = true;
    clearInterval(timer);
    hunt.stop();
    show(state);
  };
  stopRunning = () => end('stopped');
  show('running');
  try {
    await hunt.run();
    end('finished');
  } catch (error) {
    end('stopped');
    if (error instanceof CannotHunt) useHunt.setState({ run: undefined, error: error.message });
    else useHunt.setState({ error: `a worker failed\n${String(error)}` });
  }
}

let isRestored = false;

export async function restoreHunt(): Promise<void> {
  if (isRestored) return;
  isRestored = true;
  const run = await savedHunt.read(true);
  if (!stopRunning) useHunt.setState({ run });
}

export function stopHunt(): void {
  stopRunning?.();
}

/** The work that shows a finding: its counterexample in the Check tab, or its failure in Passes. */
export function reproOf({ request, pass, engine }: HuntRun, { snapshot, symptom }: Catch): Work {
  const view = symptom.finding ? ({ tab: 'check', check: 'steps' } as const) : { tab: 'passes' };
  const pipeline = snapshot.pipeline.join();
  return { source: snapshot.text, pipeline, flags: request.flags, pass, engine, ...view };
}

/** The pass stays as it is now, since the user may have begun to mend it. */
export function openRepro(repro: Work): void {
  const { work } = useWork.getState();
  const { pass, fuzzProfile, fuzzSeed, fuzzCount } = work;
  const next = { ...repro, pass, fuzzProfile, fuzzSeed, fuzzCount, ...lessonPlaceOf(work) };
  keepingAgreement(() => replaceWork(next, 'The reduced module is now the input.'));
}
