/** The Reduce tab: what to keep, and the reduction that is running or has run. */
import { split } from 'shlex';
import { create } from 'zustand';
import type { Choice } from '../link/reduce-fields';
import {
  interestingPrefixes,
  lineCount,
  type Plan,
  type Progress,
  type Snapshot,
} from '../reduce/protocol';
import { ReducerPool } from '../workers/client/reducer-pool';
import type { RemarkView } from '../workers/engine/protocol';
import { IS_EMBEDDED } from './embedding';
import { useResults } from './results';
import { savedReduction, saveReduction, type ReductionRun, type Result } from './saved-reduction';
import { reportStorageFailure } from './saved-work';
import { useUserPass } from './user-pass';
import { updateWork, useWork } from './work';

interface ReductionState {
  readonly tidiesNames: boolean;
  readonly run?: ReductionRun;
  readonly isRunning: boolean;
  readonly delta?: string;
  readonly attemptsPerSecond?: number;
  /** The position of the result that the user has opened. Absent for the best. */
  readonly shown?: number;
  readonly error?: string;
  readonly warning?: string;
}

export const useReduction = create<ReductionState>(() => ({ tidiesNames: true, isRunning: false }));

export function suggestedChoices(source: string, hasFailure: boolean): Choice[] {
  if (interestingPrefixes(source).length > 0)
    return [{ kind: 'matches', side: 'input', checks: '' }];
  return [hasFailure ? { kind: 'fails' } : { kind: 'contains', side: 'input', text: '' }];
}

/** The passes of the pipeline, without their parameters. */
export function passNames(steps: readonly { readonly name: string }[]): string[] {
  return steps.map(({ name }) => name.replace(/<.*/, ''));
}

let isRestored = false;

export async function restoreReduction(): Promise<void> {
  if (isRestored || IS_EMBEDDED) return;
  isRestored = true;
  const run = await savedReduction().catch(() => undefined);
  const { run: newer, isRunning } = useReduction.getState();
  if (!run || newer || isRunning) return;
  const { source, keep } = useWork.getState().work;
  if (run.source === source && !keep) updateWork({ keep: run.conditions });
  useReduction.setState({ run, tidiesNames: run.tidiesNames });
}

useWork.subscribe(({ edition }, previous) => {
  if (edition !== previous.edition) useReduction.setState({ error: undefined });
});

export function startReduction(choices: readonly Choice[]): void {
  const { source, pipeline = '', flags = '' } = useWork.getState().work;
  const { tidiesNames } = useReduction.getState();
  const pass = useUserPass.getState().allowed;
  const setup = { source, pipeline, flags, pass, conditions: [...choices], tidiesNames };
  void reduce({ ...setup, preamble: '', results: [], attempts: 0, isFinished: false });
}

export function resumeReduction(): void {
  const { run } = useReduction.getState();
  if (!run) return;
  if (run.pass === useUserPass.getState().allowed) void reduce(run);
  else useReduction.setState({ error: 'My pass is not as it was in this reduction: start anew.' });
}

/** Keeps the sentence of the rewrite, and any opcode in it, whichever values it comes to name. */
export function reduceToRewrite({ step, phrases }: RemarkView): void {
  const sentence = phrases
    .map(({ text, valueId }) => (valueId === undefined || text.startsWith('G_') ? text : '*'))
    .join('');
  const reason = sentence.replace(/\d+( more)?/g, '*').replace(/\*((, | and )?\*)+/g, '*');
  const pass = passNames(useResults.getState().steps)[step - 1];
  const choices: Choice[] = [{ kind: 'rewrites', pass, reason }];
  updateWork({ tab: 'reduce', keep: choices });
  startReduction(choices);
}

let active: { readonly pool: ReducerPool; readonly recorder: Recorder } | undefined;

export function stopReduction(): void {
  active?.pool.end();
  active?.recorder.publish();
  active = undefined;
  useReduction.setState({ isRunning: false, delta: undefined });
}

function planOf({ source, pipeline, flags, conditions }: ReductionRun): Plan {
  const filled = conditions.map((choice) => {
    return choice.kind === 'matches' && choice.checks.trim() === ''
      ? { ...choice, checks: source }
      : choice;
  });
  return { source, fileName: '', pipeline, flags: split(flags), conditions: filled };
}

async function reduce(run: ReductionRun): Promise<void> {
  stopReduction();
  const own = (active = { pool: new ReducerPool(), recorder: new Recorder(run) });
  useReduction.setState({
    isRunning: true,
    shown: undefined,
    error: undefined,
    warning: undefined,
  });
  try {
    const opening = await own.pool.open(planOf(run));
    if ('error' in opening) throw new Error(opening.error);
    const from = own.recorder.begin(opening.snapshot, opening.preamble);
    for await (const progress of own.pool.search(from, opening.deltas, run.tidiesNames)) {
      if (active !== own) break;
      own.recorder.record(progress);
    }
    if (active === own) own.recorder.finish();
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    if (active === own) useReduction.setState({ error: message });
  }
  own.pool.end();
  if (active === own) stopReduction();
}

/** Attempts come by the thousand, so the page hears of them only this often. */
const PUBLISH_EVERY_MS = 150;
/** How many characters of earlier results are kept. */
const MOST_KEPT = 8_000_000;

/** Turns the progress of a search into the state that the page shows and saves. */
class Recorder {
  private readonly results: Result[];
  private attempts: number;
  private delta = '';
  private startedAt = 0;
  private publishedAt = 0;
  private savedCount = 0;

  constructor(private run: ReductionRun) {
    this.results = [...run.results];
    this.attempts = run.attempts;
  }

  /** Gives the snapshot to go on from. */
  begin(original: Snapshot, preamble: string): Snapshot {
    this.run = { ...this.run, preamble };
    if (this.results.length === 0) this.add(original);
    this.startedAt = performance.now();
    this.publish();
    return this.results.at(-1)?.snapshot ?? original;
  }

  record(progress: Progress): void {
    if (progress.kind === 'started') this.delta = progress.delta;
    else if (progress.kind === 'attempted') this.attempts++;
    else if (progress.kind === 'improved') this.add(progress.snapshot);
    else if (progress.kind === 'fault') {
      const warning = `A candidate of ${progress.delta} was skipped: ${progress.fault.detail}`;
      useReduction.setState({ warning });
    }
    const isFirstGain = progress.kind === 'improved' && this.results.length === 2;
    if (isFirstGain || performance.now() - this.publishedAt > PUBLISH_EVERY_MS) this.publish();
  }

  finish(): void {
    this.run = { ...this.run, isFinished: true };
    this.savedCount = 0;
  }

  publish(): void {
    if (this.results.length === 0) return;
    const { attempts, delta } = this;
    const run = { ...this.run, attempts, results: [...this.results] };
    this.publishedAt = performance.now();
    const seconds = (this.publishedAt - this.startedAt) / 1000;
    const attemptsPerSecond = Math.round((attempts - this.run.attempts) / seconds) || undefined;
    useReduction.setState({ run, delta, attemptsPerSecond });
    if (IS_EMBEDDED) return;
    if (this.savedCount !== run.results.length) saveReduction(run).catch(reportStorageFailure);
    this.savedCount = run.results.length;
  }

  private add(snapshot: Snapshot): void {
    const { results, attempts, delta } = this;
    results.push({ attempts, delta, lines: lineCount(snapshot.text), snapshot });
    let size = 0;
    for (let index = results.length - 2; index > 0; index--) {
      size += results[index].snapshot?.text.length ?? 0;
      if (size > MOST_KEPT) results[index] = { ...results[index], snapshot: undefined };
    }
  }
}
