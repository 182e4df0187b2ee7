/** What the engine has made of the work so far. It follows every edit. */
import { is } from 'valibot';
import { create } from 'zustand';
import { looksLikeMir } from '../core/support/looks-like-mir';
import { usesBuild } from '../link/engines';
import { EngineClient } from '../workers/client/engine-client';
import { CATALOG } from '../workers/engine/protocol';
import type {
  Account,
  Catalog,
  Diagnostic,
  LogLine,
  RunEvent,
  RunLineCommand,
  RunRequest,
  StepSummary,
} from '../workers/engine/protocol';
import { useUserPass } from './my-pass/user-pass';
import { isLong, updateWork, useWork } from './work';
import { rivalLogOf, tracedWork, useMade } from './clang/made';

export interface StepResult {
  readonly name: string;
  /** Absent until the step has begun. */
  readonly summary?: StepSummary;
}

export interface Results {
  readonly isRunning: boolean;
  /** The pass that was last said to be running, and how much is done, from 0 to 1. */
  readonly runningPass?: string;
  readonly share: number;
  /** Whether the user stopped the run before its end. */
  readonly isStopped?: boolean;
  readonly diagnostics: readonly Diagnostic[];
  readonly commandError?: string;
  /** The field of the work that `commandError` is about, if not the pipeline. */
  readonly commandErrorIn?: 'flags' | 'compare';
  /** The pipeline without the passes that only LLVM has, if those are all that is wrong with it. */
  readonly runnableRest?: string;
  readonly runLine?: RunLineCommand;
  readonly isMachineIr?: boolean;
  /** Why the user's pass did not load. */
  readonly passError?: LogLine;
  /** A failure of the engine itself. */
  readonly crash?: string;
  // These describe the last text that loaded, which may not be the one in the editor.
  readonly steps: readonly StepResult[];
  /** What was run on it. The fields of the bar may have changed since. */
  readonly ran?: Pick<RunRequest, 'pipeline' | 'flags' | 'compareWith'>;
  readonly functions: readonly string[];
  readonly hasOptnone: boolean;
  readonly hasNoinline?: boolean;
  /** Of the last run that came to its end. */
  readonly account?: Account;
  /** Differs for another input or pipeline, and stays the same while the text is only edited. */
  readonly subject?: string;
  readonly isLog?: boolean;
  readonly milliseconds?: number;
  /** Goes up whenever the engine has something new to show. 0 until it first has. */
  readonly revision: number;
  readonly catalog?: Catalog;
}

export const useResults = create<Results>(() => ({
  isRunning: true,
  share: 0,
  diagnostics: [],
  steps: [],
  functions: [],
  hasOptnone: false,
  revision: 0,
}));

export const engine = new EngineClient();

export function firstError({ diagnostics }: Results): Diagnostic | undefined {
  return diagnostics.find(({ severity }) => severity === 'error');
}

/** Whether what is shown is left over from before an error. */
export function isStale(results: Results): boolean {
  return (firstError(results) ?? results.commandError ?? results.crash) !== undefined;
}

/** The engine sees only the log that `llc` has made of it. */
function isMachineIrOfBuild(): boolean {
  const { work } = useWork.getState();
  return usesBuild(work) && looksLikeMir(work.source);
}

function changesFor(
  event: RunEvent,
  { steps, revision, isStopped, account }: Results,
): Partial<Results> {
  switch (event.kind) {
    case 'started':
      return {
        isRunning: true,
        runningPass: undefined,
        crash: undefined,
        passError: event.passError,
      };
    case 'command':
      return {
        commandError: event.error,
        commandErrorIn: event.errorIn,
        runnableRest: event.rest,
        runLine: event.runLine,
        isMachineIr: event.isMachineIr ?? isMachineIrOfBuild(),
      };
    case 'diagnostics':
      return { diagnostics: clangSays(event.diagnostics) };
    case 'loaded':
      return {
        steps: event.steps.map((name) => ({ name })),
        share: 0,
        isStopped: false,
        functions: event.functions,
        hasOptnone: event.hasOptnone,
        hasNoinline: event.hasNoinline,
        isLog: event.isLog,
        subject: [useWork.getState().edition, ...event.steps].join(),
        // Showing the bare input first would only flicker.
        revision: event.hasFirstLook ? revision + 1 : revision,
      };
    case 'running':
      return { runningPass: event.pass };
    case 'progress':
      return {
        steps: steps.map(({ name }, index) => ({ name, summary: event.summaries[index] })),
        share: event.share,
        revision: revision + 1,
      };
    case 'done':
      // A job that loaded nothing leaves the last results as they are.
      return {
        isRunning: false,
        milliseconds: event.milliseconds,
        isStopped: event.isStopped ?? isStopped,
        account: event.isStopped === undefined ? account : event.account,
      };
    case 'crashed':
      return { isRunning: false, crash: event.message };
  }
}

/** Waits until the run under way, if there is one, has ended. */
export async function afterRun(): Promise<void> {
  if (!useResults.getState().isRunning) return;
  await new Promise<void>((resolve) => {
    const stop = useResults.subscribe(({ isRunning }) => isRunning || resolve(stop()));
  });
}

/** Waits for the engine to run this, if it is the current work. Tells whether its results are of it. */
export async function hasRun({
  source,
  pipeline,
  flags,
}: Pick<RunRequest, 'source' | 'pipeline' | 'flags'>): Promise<boolean> {
  const isIt = (request: RunRequest | undefined): boolean =>
    request?.source === source && request.pipeline === pipeline && request.flags === flags;
  if (isIt(currentRequest()) && !isIt(sent)) runNow();
  await afterRun();
  return isIt(sent) && !isStale(useResults.getState());
}

function currentRequest(): RunRequest {
  const { work, followsRunLine } = useWork.getState();
  const { source, pipeline = '', flags = '', compare } = tracedWork(work);
  const rivalLog = rivalLogOf(work);
  return {
    source,
    pipeline,
    flags,
    followRunLine: followsRunLine && !work.engine,
    compareWith: compare,
    rivalLog,
  };
}

let sent: RunRequest | undefined;
/** The user's pass is in no request: the worker holds it, and lists it in its catalog. */
let sentPass: string | undefined;
let cataloguedPass: string | undefined;

function isSent(request: RunRequest): boolean {
  return Object.entries(request).every(([key, value]) => sent?.[key as keyof RunRequest] === value);
}

function isWaitingForClang({ source }: RunRequest): boolean {
  const { language, engine: own } = useWork.getState().work;
  return source === '' && (language ?? own) !== undefined;
}

/** What is wrong with C is for clang to say. A fault in the IR that it made has no line in the editor. */
function clangSays(ofIr: readonly Diagnostic[]): readonly Diagnostic[] {
  if (!useWork.getState().work.language) return ofIr;
  const atTop = ofIr.map((own) => ({
    ...own,
    message: `In clang's IR: ${own.message}`,
    line: 1,
    column: 1,
    endColumn: 2,
  }));
  return [...useMade.getState().diagnostics, ...atTop];
}

let timer: number | undefined;

export function runNow(): void {
  clearTimeout(timer);
  const request = (sent = currentRequest());
  sentPass = useUserPass.getState().allowed;
  if (isWaitingForClang(request)) {
    useResults.setState({
      isRunning: false,
      steps: [],
      functions: [],
      account: undefined,
      commandError: undefined,
      isMachineIr: isMachineIrOfBuild(),
      diagnostics: clangSays([]),
    });
    return;
  }
  useResults.setState({ isRunning: true });
  let ran: Results['ran'];
  engine.run(request, (event) => {
    if (event.kind === 'command') ran = { ...event.command, compareWith: request.compareWith };
    if (event.kind === 'loaded') useResults.setState({ ran });
    // The event may come from the sandbox, which has no say in what a real LLVM is given.
    const mayFillIn = !usesBuild(useWork.getState().work);
    if (event.kind === 'command' && mayFillIn && isSent(currentRequest())) {
      // The RUN line has filled in the bar. That is this job's own doing, and needs no new one.
      const { pipeline, flags } = event.command;
      sent = { ...request, pipeline, flags };
      if (!isSent(currentRequest())) updateWork({ pipeline, flags });
    }
    useResults.setState((results) => changesFor(event, results));
    const hasCatalog = useResults.getState().catalog && cataloguedPass === sentPass;
    if (event.kind === 'started' && !hasCatalog) void loadCatalog();
  });
}

async function loadCatalog(): Promise<void> {
  const pass = sentPass;
  const catalog = await engine.ask((remote) => remote.catalog());
  if (!is(CATALOG, catalog)) return;
  cataloguedPass = pass;
  useResults.setState({ catalog });
}

/** Long enough to skip most of a burst of keys, and short enough to feel immediate. */
const TYPING_PAUSE_MS = 120;
/** After this long with nothing to do, the engine gets ready for the passes that it has not yet run. */
const IDLE_MS = 3000;
/** Each new text of the user's pass costs a new worker. */
const PASS_TYPING_PAUSE_MS = 350;

export function startRunning(): void {
  useWork.subscribe((state, previous) => {
    if (isSent(currentRequest())) return;
    clearTimeout(timer);
    if (state.edition === previous.edition) {
      timer = window.setTimeout(runNow, TYPING_PAUSE_MS);
    } else if (isLong(state.work.source)) {
      // The engine can read it while the editor lays it out.
      runNow();
    } else timer = window.setTimeout(runNow);
  });
  useMade.subscribe(({ diagnostics }, previous) => {
    if (!isSent(currentRequest())) runNow();
    else if (diagnostics !== previous.diagnostics && useWork.getState().work.language) {
      useResults.setState({ diagnostics });
    }
  });
  useUserPass.subscribe(({ allowed }, previous) => {
    if (allowed === previous.allowed) return;
    clearTimeout(timer);
    useResults.setState({ isRunning: true });
    timer = window.setTimeout(runNow, allowed && previous.allowed ? PASS_TYPING_PAUSE_MS : 0);
  });
  let idleTimer: number | undefined;
  const warmUp = (): void => void engine.ask((remote) => remote.warmUp());
  useResults.subscribe(({ isRunning }) => {
    clearTimeout(idleTimer);
    // With a user's pass, the worker is soon replaced.
    if (!isRunning && sentPass === undefined) idleTimer = window.setTimeout(warmUp, IDLE_MS);
  });
  runNow();
}
