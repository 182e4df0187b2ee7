/** The Run tab: the results of running a function, and where the debugger stands in one run. */
import { create } from 'zustand';
import { debuggerWorker } from '../workers/client/debugger-client';
import { ignoreEnded } from '../workers/client/worker-handle';
import type {
  Breakpoint,
  DebugState,
  Move,
  RunReport,
  SideSetup,
} from '../workers/debugger/protocol';
import { WHOLE_MODULE } from '../workers/engine/protocol';
import { useResults } from './results';
import { showFunction, useView } from './view';
import { updateWork, useWork } from './work';
import { tracedWork } from './clang/made';

/** A run that follows typing must end soon. The user can ask for the longer one. */
const QUICK_STEPS = 20_000_000;
export const PATIENT_STEPS = 1_000_000_000;

interface PlacedBreakpoint extends Breakpoint {
  /** Its instruction's index in the function as that is now, if it is there. */
  readonly indexNow: number | undefined;
}

interface RunState {
  readonly isBusy: boolean;
  readonly report?: RunReport;
  readonly maxSteps: number;
  /** The two sides of a counterexample that is being replayed. */
  readonly example?: readonly SideSetup[];
  readonly side: number;
  readonly frame: number;
  readonly debug?: DebugState;
  /** For each side. */
  readonly breakpoints: readonly (readonly PlacedBreakpoint[])[];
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
  const { steps, commandError, isLog } = useResults.getState();
  const { focus = {}, focusTitle } = (!commandError && useView.getState().view) || {};
  const name = work.function === WHOLE_MODULE ? undefined : work.function;
  const input = { label: isLog ? 'First dump' : 'Input', function: name };
  // With an error in the pipeline the worker says what is wrong, and runs the input all the same.
  if (steps.length === 0 && !commandError) return [input];
  const failed = commandError ? undefined : steps.find(({ summary }) => summary?.failure);
  const end = isLog ? 'Last dump' : 'After the pipeline';
  const isPastFailure = focus.step === undefined || focus.step > (focus.stepCount ?? Infinity);
  const title = focusTitle === undefined ? end : `After ${focusTitle}`;
  const label = failed && isPastFailure ? `Before ${failed.name} failed` : title;
  const at = { side: 'after', focus: { ...focus, rewrite: undefined } } as const;
  return [input, { label, function: name, at }];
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

/** `report` is shown together with the debugger's new state, which is of one of its runs. */
async function refreshDebugger(move: Move, report = useRun.getState().report): Promise<void> {
  const state = useRun.getState();
  const side = Math.max(0, Math.min(state.side, (report?.results.length ?? 0) - 1));
  const sent = state.breakpoints[side];
  const request = { side, frame: state.frame, move, breakpoints: sent };
  const debug = await debuggerWorker.call((remote) => remote.debug(request));
  const moved = (breakpoint: PlacedBreakpoint): PlacedBreakpoint => {
    const at = sent.indexOf(breakpoint);
    return at < 0 ? breakpoint : { ...breakpoint, indexNow: debug?.indexes[at] };
  };
  useRun.setState(({ breakpoints }) => {
    return {
      report,
      side,
      debug,
      breakpoints: breakpoints.with(side, breakpoints[side].map(moved)),
    };
  });
}

export function runFunction(maxSteps = QUICK_STEPS): Promise<void> {
  const { work } = useWork.getState();
  const { source, pipeline = '', flags = '', args = [], argv = '', stdin = '' } = tracedWork(work);
  const { isBusy, example } = useRun.getState();
  if (isBusy) debuggerWorker.end();
  const sides = example ?? beforeAndAfter();
  useRun.setState({ maxSteps, frame: 0 });
  return occupy(async () => {
    const setup = { source, pipeline, flags, args, argv, stdin, sides, maxSteps };
    await refreshDebugger('stay', await debuggerWorker.begin((remote) => remote.run(setup)));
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

/** The breakpoints on an instruction of the function that the debugger shows. */
export function breakpointsAt({ breakpoints, side, debug }: RunState, index: number): Breakpoint[] {
  return breakpoints[side].filter((breakpoint) => {
    return breakpoint.indexNow === index && breakpoint.function === debug?.shown.function;
  });
}

export function toggleBreakpoint(index: number): void {
  const state = useRun.getState();
  const { breakpoints, side, debug } = state;
  if (!debug) return;
  const there = breakpointsAt(state, index);
  const toggled =
    there.length > 0
      ? breakpoints[side].filter((breakpoint) => !there.includes(breakpoint))
      : [...breakpoints[side], { ...debug.shown, index, indexNow: index }];
  useRun.setState({ breakpoints: breakpoints.with(side, toggled) });
}

/** Opens the two sides of a counterexample in the Run tab, with the debugger on the second. */
export function debugCounterexample(sides: readonly [SideSetup, SideSetup]): void {
  const { function: name } = sides[0];
  if (name !== undefined && name !== useWork.getState().work.function) showFunction(name);
  updateWork({ tab: 'run' });
  useRun.setState({ example: sides, side: 1, report: undefined, debug: undefined });
}

export function leaveCounterexample(): void {
  useRun.setState({ example: undefined, report: undefined, debug: undefined });
}

/** A counterexample is one only of the work that it was found in. */
const FIELDS_OF_EXAMPLE = ['source', 'after', 'pipeline', 'flags', 'pass', 'function'] as const;

useWork.subscribe(({ work, edition }, previous) => {
  const isOutdated = FIELDS_OF_EXAMPLE.some((field) => work[field] !== previous.work[field]);
  if (isOutdated && useRun.getState().example) leaveCounterexample();
  if (edition !== previous.edition) useRun.setState({ breakpoints: [[], []] });
});
