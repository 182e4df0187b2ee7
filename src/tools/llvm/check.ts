/** `irlab check` on the work of a real `opt`: a verdict on each function, and the first wrong invocation. */
import type { Checker } from '../../check/pairs';
import { worstFirst, type Finding } from '../../check/verdict';
import { lineCount } from '../../reduce/protocol';
import { partsOf } from '../../trace/log/dump-text';
import { linesOf } from '../finding-lines';
import { writeOutput } from '../input';
import { Status, ToolError, type Host } from '../tool';
import { courseOf, findingsIn, testQuickly, type Course, type Located } from './course';
import { locateFailure } from './culprit';
import type { OutsideRun } from './pipeline-run';
import { sentenceOfFault, type Fault } from './protocol';

/** Of a longer module, only the function is shown. */
const MAX_SHOWN_LINES = 80;
/** Each costs a bisection. */
const MAX_BISECTED = 3;

const ENDS_ONLY =
  'note: the module is too large to dump after each pass, so each function was compared with its ' +
  'final form. A wrong step that a later one undoes is not seen.\n';

export interface CheckSetup {
  readonly check: Checker;
  readonly host: Host;
  /** Where to write the module before the first wrong invocation. */
  readonly outputPath?: string;
}

export async function checkRun(run: OutsideRun, setup: CheckSetup): Promise<number> {
  const course = await courseOf(run);
  const wrong = course && (await judgeCourse(course, setup, run.fault));
  const failure = run.fault && (await locateFailure(run, run.fault));
  const faults = [wrong, failure].filter((located) => located !== undefined);
  return tell(faults, setup);
}

export async function checkLog(course: Course, setup: CheckSetup): Promise<number> {
  const wrong = await judgeCourse(course, setup);
  return tell(wrong ? [wrong] : [], setup);
}

/**
 * The verdicts on each change of each function. Quick tests go first. If they find a wrong change,
 * the only ones that get the full check are those of its function that came before it.
 */
async function findingsByName(
  course: Course,
  { check, host }: CheckSetup,
): Promise<Map<string, Finding[]>> {
  const all = new Map(course.names.map((name) => [name, new Map<number, Finding>()]));
  const wrongAt = new Map<string, number>();
  const sweep = async (checker: Checker, isWanted: (name: string) => boolean): Promise<void> => {
    const changes = course.changes((name, { invocation }) => {
      return isWanted(name) && invocation < (wrongAt.get(name) ?? Infinity);
    });
    for await (const finding of findingsIn(changes, checker)) {
      const { name, verdict, step } = finding;
      const invocation = step?.invocation ?? 0;
      host.status?.(`${step?.text} on ${name}: ${verdict.kind}`);
      all.set(name, (all.get(name) ?? new Map<number, Finding>()).set(invocation, finding));
      if (verdict.kind === 'counterexample') wrongAt.set(name, invocation);
    }
  };
  await sweep(testQuickly, () => true);
  const hasWrong = wrongAt.size > 0;
  await sweep(check, (name) => !hasWrong || wrongAt.has(name));
  return new Map(Array.from(all, ([name, findings]) => [name, [...findings.values()]]));
}

/** Prints a verdict on each function, and gives the first wrong invocation. */
async function judgeCourse(
  course: Course,
  setup: CheckSetup,
  failure?: Fault,
): Promise<Located | undefined> {
  const { host } = setup;
  const wrong: Finding[] = [];
  const all = await findingsByName(course, setup);
  if (all.size === 0 && !failure) throw new ToolError('there is no function to check');
  for (const [name, findings] of all) {
    const worst = worstFirst(findings).at(0);
    if (worst?.verdict.kind === 'counterexample') wrong.push(worst);
    // Of a pipeline that did not finish, a verdict would cover only the start.
    else if (failure) continue;
    const verdict = worst?.verdict ?? { kind: 'proved', detail: 'no pass changed it' };
    const [first, ...rest] = linesOf({ name, verdict });
    const step = worst?.step && verdict.kind !== 'proved' ? [`in ${worst.step.text}`] : [];
    host.stdout(`${[first, ...step, ...rest].join('\n  ')}\n`);
  }
  if (!course.isStepwise) host.stderr(ENDS_ONLY);
  const inOrder = wrong.toSorted((a, b) => (a.step?.invocation ?? 0) - (b.step?.invocation ?? 0));
  const located: Located[] = [];
  for (const finding of inOrder.slice(0, course.isStepwise ? 1 : MAX_BISECTED)) {
    located.push(await course.blame(finding, setup.check));
  }
  return located.toSorted((a, b) => (a.fault.number ?? 0) - (b.fault.number ?? 0)).at(0);
}

/** `faults` are in the order in which they happened. */
async function tell(faults: readonly Located[], { host, outputPath }: CheckSetup): Promise<number> {
  for (const [index, { fault }] of faults.entries()) {
    const number = fault.number ? ` (pass number ${fault.number})` : '';
    const lead = index === 0 ? 'The first wrong invocation' : 'Later';
    host.stdout(
      `\n${[`${lead}: ${sentenceOfFault(fault)}${number}`, ...fault.details].join('\n  ')}\n`,
    );
  }
  const first = faults.at(0);
  if (!first) return Status.success;
  const { before, fault } = first;
  if (before === undefined) return Status.badInput;
  if (outputPath !== undefined) {
    await writeOutput(outputPath, before, host);
    host.stdout(`The IR just before ${fault.pass} is in ${outputPath}\n`);
  } else {
    const own = partsOf(before).parts.find(({ name }) => name === fault.name)?.text;
    const isShort = lineCount(before) <= MAX_SHOWN_LINES;
    if (isShort || own)
      host.stdout(`\nThe IR just before ${fault.pass}:\n${isShort ? before : `${own}\n`}`);
    if (!isShort) host.stdout('-o FILE saves the whole module as it was there.\n');
  }
  return Status.badInput;
}
