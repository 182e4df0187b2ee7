/** The Run tab: the results of running a function, and where the debugger stands in one run. */
import { create } from 'zustand';
import { debuggerWorker } from '../workers/client/debugger-client';
import { ignoreEnded } from '../workers/client/worker-handle';
import type { DebugState, Move, RunReport, SideSetup } from '../workers/debugger/protocol';
import { WHOLE_MODULE } from '../workers/engine/protocol';
import { useResults } from './results';
import { updateWork, useWork } from './work';

/** A run that follows typing must end soon. The user can ask for the longer one. */
const QUICK_STEPS = 20_000_000;
export const PATIENT_STEPS = 1_000_000_000;

interface RunState {
  readonly isBusy: boolean;
  readonly report?: RunReport;
  readonly maxSteps: number;
  /** A counterexample that is being replayed, and the text that it is one of. */
  readonly example?: { readonly sides: readonly SideSetup[]; readonly source: string };
  readonly side: number;
  readonly frame: number;
  readonly debug?: DebugState;
  /** For each side. */
  readonly breakpoints: readonly (readonly string[])[];
}

export const useRun = create<RunState>(() => ({
  isBusy: false,
  maxSteps: QUICK_STEPS,
  side: 0,
  frame: 0,
  breakpoints: [[], []],
}));

function beforeAndAfter(): SideSetup[] {
  const { work } = useWork.getState();
  const { steps } = useResults.getState();
  const name = work.function === WHOLE_MODULE ? undefined : work.function;
  const input = { label: 'Input', function: name, stepCount: 0 };
  if (steps.length === 0) return [input];
  const last = work.step && steps[work.step - 1];
  const label = `After ${last ? last.name : 'the pipeline'}`;
  return [input, { label, function: name, stepCount: work.step ?? steps.length }];
}

function fail(error: string): void {
  const { report } = useRun.getState();
  const parameters = report?.parameters ?? [];
  useRun.setState({
    isBusy: false,
    debug: undefined,
    report: { ...report, parameters, results: [], error },
  });
}

/** Runs `work` as the one thing that the worker does, and shows a failure in place of results. */
async function occupy(work: () => Promise<void>): Promise<void> {
  useRun.setState({ isBusy: true });
  try {
    await work().then(() => useRun.setState({ isBusy: false }), ignoreEnded);
  } catch (error) {
    fail(`This is a bug in irlab, not in your input: ${String(error)}`);
  }
}

async function refreshDebugger(move: Move): Promise<void> {
  const { side, frame, breakpoints } = useRun.getState();
  const request = { side, frame, move, breakpoints: breakpoints[side] };
  useRun.setState({ debug: await debuggerWorker.call((remote) => remote.debug(request)) });
}

export function runFunction(maxSteps = QUICK_STEPS): Promise<void> {
  const { source, pipeline = '', flags = '', args = [] } = useWork.getState().work;
  const state = useRun.getState();
  if (state.isBusy) debuggerWorker.end();
  const example = state.example?.source === source ? state.example : undefined;
  const sides = example?.sides ?? beforeAndAfter();
  useRun.setState({ example, maxSteps, frame: 0, side: Math.min(state.side, sides.length - 1) });
  return occupy(async () => {
    const setup = { source, pipeline, flags, args, sides, maxSteps };
    useRun.setState({ report: await debuggerWorker.begin((remote) => remote.run(setup)) });
    await refreshDebugger('stay');
  });
}

export function stopRunning(): void {
  debuggerWorker.end();
  fail('Stopped.');
}

/** Moves the debugger, or with `stay` shows another side or frame where it stands. */
export function moveDebugger(move: Move, view: { side?: number; frame?: number } = {}): void {
  useRun.setState({ frame: 0, ...view });
  void occupy(() => refreshDebugger(move));
}

export function toggleBreakpoint(place: string): void {
  useRun.setState(({ breakpoints, side }) => {
    const own = breakpoints[side];
    const toggled = own.includes(place) ? own.filter((other) => other !== place) : [...own, place];
    return { breakpoints: breakpoints.with(side, toggled) };
  });
}

/** Opens the two sides of a counterexample in the Run tab, with the debugger on the second. */
export function debugCounterexample(sides: readonly [SideSetup, SideSetup]): void {
  useRun.setState({ example: { sides, source: useWork.getState().work.source }, side: 1 });
  updateWork({ tab: 'run' });
}

export function leaveCounterexample(): void {
  useRun.setState({ example: undefined });
}
