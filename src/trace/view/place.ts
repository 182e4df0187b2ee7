/** Finds in a recording what a place names. */
import { WHOLE_MODULE, type Place } from '../protocol';
import type { Edit, Entry, Recording, Run } from '../recording';
import type { Trace } from '../trace';

/** As much of a place as the trace has. */
export interface Found {
  readonly step?: number;
  /** The one run that is shown, of a step that takes turns with others. */
  readonly run?: Run;
  readonly rewrite?: Entry;
}

export function findPlace(trace: Trace, wanted: Place): Found {
  const { step, invocation, rewrite: number } = trace.resolve?.(wanted) ?? wanted;
  if (step === undefined || step > trace.steps.length) return {};
  const { recording } = trace;
  const rewrite = number ? rewriteOf(recording, step, number, invocation !== undefined) : undefined;
  if (invocation === undefined || trace.steps[step - 1].hasModuleAfter) return { step, rewrite };
  const run = recording.runAt(rewrite?.run.invocation ?? invocation);
  return { step, run: run?.step === step ? run : undefined, rewrite };
}

/**
 * With an invocation, a link counts the rewrites of a step as they happened. Without one, it counts
 * them function by function down the module, which is not the order of `cgscc(...)`.
 */
function rewriteOf(
  recording: Recording,
  step: number,
  number: number,
  isByTime: boolean,
): Entry | undefined {
  const runs = recording.runsOfStep(step).filter(({ entries }) => entries.length > 0);
  if (!isByTime) {
    const ranks = new Map(recording.functionNames.map((name, rank) => [name, rank]));
    const rankOf = ({ names }: Run): number =>
      ranks.get(names?.[0] ?? '') ?? Number.MAX_SAFE_INTEGER;
    runs.sort((a, b) => rankOf(a) - rankOf(b));
  }
  return entriesIn(runs, WHOLE_MODULE)
    .filter(({ view }) => view.rewrite)
    .at(number - 1);
}

export function placeOf({ step, run, rewrite }: Found): Place {
  const invocation = run?.invocation ?? rewrite?.view.invocation;
  return { step, invocation, rewrite: rewrite?.view.rewrite };
}

/** `subject` is the name of a function, or {@link WHOLE_MODULE}. */
export function editsOf<S>({ edits }: Run<S>, subject: string): readonly Edit<S>[] {
  return subject === WHOLE_MODULE ? edits : edits.filter(({ name }) => name === subject);
}

/** The runs that a view of the subject is about, in the order in which it lists their remarks. */
export function runsAt(
  { recording, steps }: Trace,
  { step, run }: Found,
  subject: string,
): readonly Run[] {
  if (run) return [run];
  if (subject !== WHOLE_MODULE) {
    return recording.runsOn(subject).filter((own) => step === undefined || own.step === step);
  }
  if (step !== undefined) return recording.runsOfStep(step);
  return steps.flatMap((_, index) => recording.runsOfStep(index + 1));
}

export function entriesIn(runs: readonly Run[], subject: string): Entry[] {
  const entries: Entry[] = [];
  for (const run of runs) {
    for (const entry of run.entries) {
      if (subject === WHOLE_MODULE || entry.names.includes(subject)) entries.push(entry);
    }
  }
  return entries;
}

/** The passes that may have made the run's changes to the subject, if it is not sure to be its own. */
export function candidatesOf(run: Run, subject: string): string[] | undefined {
  const edits = editsOf(run, subject);
  if (edits.length === 0 || edits.some(({ candidates }) => !candidates)) return undefined;
  return [...new Set(edits.flatMap(({ candidates = [] }) => candidates))];
}

/** `licm`, or `licm or sroa` where a log cannot tell. */
export function passTitle(run: Run, subject: string): string {
  const passes = candidatesOf(run, subject) ?? [run.pass];
  return passes.length > 2 ? `one of ${passes.length} passes` : passes.join(' or ');
}

export function runTitle(run: Run, subject: string): string {
  const pass = passTitle(run, subject);
  if (run.loop === undefined) return pass;
  return `${pass} on ${run.loop === '' ? 'a loop' : `loop ${run.loop}`}`;
}
