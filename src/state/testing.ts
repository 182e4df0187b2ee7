/** What the RUN lines of the text come to. It follows every edit while the Test tab is open. */
import type { Remote } from 'comlink';
import { create } from 'zustand';
import { firstEngineOf } from '../link/engines';
import { testWorker } from '../workers/client/test-client';
import { WorkerEnded } from '../workers/client/worker-handle';
import type { Command } from '../workers/engine/protocol';
import type { TestApi, TestView } from '../workers/test/protocol';
import { chosenAccess, lacksAccess, NO_ACCESS, useBuilds } from './builds/served';
import { notify } from './notices';
import { reviseSource, useWork } from './work';

interface Testing {
  /** Whether a job has been running for long enough to say so. */
  readonly isSlow: boolean;
  /** Absent before the first answer, and `none` when the text has no RUN line. */
  readonly view?: TestView | 'none';
  /** Why the last job gave no answer. */
  readonly interruption?: string;
}

export const useTesting = create<Testing>(() => ({ isSlow: false }));

const TYPING_PAUSE_MS = 200;

const SLOW_MS = 600;

let newestJob = 0;

/** Runs one job, and hands on its answer unless a newer job has come since. */
async function ask<T>(
  question: (tester: Remote<TestApi>) => Promise<T>,
  onAnswer: (answer: T) => void,
): Promise<void> {
  const job = ++newestJob;
  // A slow job may never end, and this one would wait behind it.
  if (useTesting.getState().isSlow) stopTest();
  useTesting.setState({ isSlow: false, interruption: undefined });
  const timer = setTimeout(
    () => job === newestJob && useTesting.setState({ isSlow: true }),
    SLOW_MS,
  );
  try {
    const answer = await testWorker.call(question);
    if (job === newestJob) onAnswer(answer);
  } catch (error) {
    const interruption =
      error instanceof WorkerEnded
        ? 'The test was stopped.'
        : `This is a bug in irlab, not in your test: ${String(error)}`;
    if (job === newestJob) useTesting.setState({ interruption });
  }
  clearTimeout(timer);
  if (job === newestJob) useTesting.setState({ isSlow: false });
}

export function stopTest(): void {
  testWorker.end();
}

export function runTest(): void {
  const { source } = useWork.getState().work;
  if (lacksAccess()) {
    newestJob++;
    return useTesting.setState({
      isSlow: false,
      view: undefined,
      interruption: `The test has not run, because ${NO_ACCESS}.`,
    });
  }
  void ask(
    (tester) => tester.run(source, chosenAccess()),
    (view) => useTesting.setState({ view: view ?? 'none' }),
  );
}

function currentInput(): [source: string, command: Command] {
  const { source, pipeline = '', flags = '' } = useWork.getState().work;
  return [source, { pipeline, flags }];
}

/** What the user has typed since the job began is never overwritten. */
function revise(original: string, revised: string, announcement: string): void {
  if (useWork.getState().work.source !== original) return;
  if (revised === original) notify({ tone: 'info', message: 'The checks are up to date.' });
  else reviseSource(revised, announcement);
}

export function addRunLine(): void {
  const [source, command] = currentInput();
  void ask(
    (tester) => tester.withRunLine(source, command),
    (text) => revise(source, text, 'Added a RUN line.'),
  );
}

export function generateChecks(): void {
  if (lacksAccess()) return runTest();
  const [source, command] = currentInput();
  void ask(
    async (tester) => await tester.generateChecks(source, command, chosenAccess()),
    (result) => {
      if ('text' in result) revise(source, result.text, 'Generated checks.');
      else notify({ tone: 'error', message: `No checks were generated: ${result.error}` });
    },
  );
}

/** Gives a function that stops following the text again. */
export function startTesting(): () => void {
  let timer: number | undefined;
  const schedule = (): void => {
    clearTimeout(timer);
    timer = window.setTimeout(runTest, TYPING_PAUSE_MS);
  };
  const unsubscribe = useWork.subscribe(({ work }, { work: old }) => {
    if (work.source !== old.source || firstEngineOf(work) !== firstEngineOf(old)) schedule();
  });
  const leaveBuilds = useBuilds.subscribe(({ round, agreedEdition }, previous) => {
    if (round !== previous.round || agreedEdition !== previous.agreedEdition) schedule();
  });
  runTest();
  return () => {
    clearTimeout(timer);
    unsubscribe();
    leaveBuilds();
    if (useTesting.getState().isSlow) stopTest();
  };
}
