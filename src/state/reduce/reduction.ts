/** The Reduce tab: what to keep, and the reduction that is running or has run. */
import { split } from 'shlex';
import { create } from 'zustand';
import { asBuild, firstEngineOf } from '../../link/engines';
import type { Choice } from '../../link/reduce-fields';
import { isSameWork, type Work } from '../../link/work';
import { interestingPrefixes, type Plan } from '../../reduce/protocol';
import type { Fault } from '../../workers/build/protocol';
import { ReducerPool } from '../../workers/client/reducer-pool';
import type { RemarkView } from '../../workers/engine/protocol';
import { accessTo, chosenBuild, NO_ACCESS } from '../builds/served';
import { useResults } from '../results';
import { Recorder, type News } from './recorder';
import { savedReduction, type ReductionRun } from './saved';
import { markdownOf } from './statements';
import { useUserPass } from '../my-pass/user-pass';
import { updateWork, useWork } from '../work';
import { irOf } from '../clang/made';

interface ReductionState extends News {
  readonly tidiesNames: boolean;
  readonly isRunning: boolean;
  /** The position of the result that the user has opened. Absent for the best. */
  readonly shown?: number;
  readonly error?: string;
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
  if (isRestored) return;
  isRestored = true;
  const run = await savedReduction.read();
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
  const { work } = useWork.getState();
  const { pipeline = '', flags = '' } = work;
  const { tidiesNames } = useReduction.getState();
  const pass = useUserPass.getState().allowed;
  const setup = {
    source: irOf(work),
    pipeline,
    flags,
    pass,
    engine: chosenBuild(),
    conditions: [...choices],
    tidiesNames,
  };
  void reduce({ ...setup, preamble: '', results: [], attempts: 0, isFinished: false });
}

/** Whether a run's results are known to meet `choices`, which may speak of the work's pipeline. */
export function isUnder(run: ReductionRun, choices: readonly Choice[], work: Work): boolean {
  const said = (all: readonly Choice[]): string => JSON.stringify(all.map(markdownOf).sort());
  const isOfInput = (choice: Choice): boolean => 'side' in choice && choice.side === 'input';
  const command = ({ pipeline, flags }: Partial<Work>): Partial<Work> => ({ pipeline, flags });
  const isSameCommand = choices.every(isOfInput) || isSameWork(command(run), command(work));
  const isSameEngine = choices.every(isOfInput) || run.engine === asBuild(firstEngineOf(work));
  return isSameCommand && isSameEngine && said(run.conditions) === said(choices);
}

export function resumeReduction(): void {
  const { run, tidiesNames } = useReduction.getState();
  if (!run) return;
  if (run.pass === useUserPass.getState().allowed) void reduce({ ...run, tidiesNames });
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

/** For the button on a wrong step, a crash or a hang of the user's own LLVM. */
export function reduceFault(kind: Fault['kind']): void {
  const choices: Choice[] =
    kind === 'counterexample'
      ? [{ kind: 'miscompiles' }, { kind: 'stays-defined' }]
      : [{ kind: 'fails' }];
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
  const access = run.engine && accessTo(run.engine);
  if (run.engine && !access) return useReduction.setState({ error: NO_ACCESS });
  const recorder = new Recorder(run, (news) => useReduction.setState(news));
  const own = (active = { pool: new ReducerPool(access), recorder });
  useReduction.setState({
    isRunning: true,
    shown: undefined,
    error: undefined,
    warning: undefined,
  });
  try {
    const opening = await own.pool.open(planOf(run));
    if ('error' in opening) throw new Error(opening.error);
    const from = recorder.begin(opening.snapshot, opening.preamble);
    for await (const progress of own.pool.search(from, opening.deltas, run.tidiesNames)) {
      if (active !== own) break;
      recorder.record(progress);
    }
    const { best } = recorder;
    const keepsFault = run.conditions.some(
      ({ kind }) => kind === 'fails' || kind === 'miscompiles',
    );
    const report =
      access && keepsFault && best && active === own ? await own.pool.report(best) : undefined;
    if (active === own) recorder.finish(report);
    if (access && keepsFault && !report && active === own) {
      useReduction.setState({
        warning:
          'Run once more, the result showed no fault: it comes and goes, or a run was only slow.',
      });
    }
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    if (active === own) useReduction.setState({ error: message });
  }
  own.pool.end();
  if (active === own) stopReduction();
}
