/** Finds the invocation that a reduction is about, and the module on which it started. */
import { checkRefinement } from '../../check';
import type { Checker } from '../../check/pairs';
import { testRefinement, THOROUGH } from '../../check/testing';
import { dumpsIn } from '../../paste/dumps';
import type { Host } from '../tool';
import type { Build } from './build';
import { courseOf, courseOfEnds, firstWrong, testQuickly, type Located } from './course';
import type { OutsideRun } from './pipeline-run';
import type { Fault } from './protocol';

export async function locateFailure(run: OutsideRun, fault: Fault): Promise<Located> {
  return { fault, before: fault.number ? await run.moduleBefore(fault.number) : undefined };
}

/**
 * Checks ever more closely, and also gives the least checker that shows the fault. A function that
 * ends up wrong is followed first, since testing every change of every other one takes long.
 */
export async function locateMiscompilation(
  run: OutsideRun,
  { solve, status }: Partial<Pick<Host, 'solve' | 'status'>>,
): Promise<(Located & { readonly check: Checker }) | undefined> {
  const course = await courseOf(run);
  if (!course) return undefined;
  const checkers: Checker[] = [testQuickly, async (pair) => testRefinement(pair, THOROUGH)];
  if (solve) checkers.push((pair) => checkRefinement(pair, solve));
  const isLong = course.isStepwise && !run.isOneStep && !run.fault;
  const suspect = isLong && (await firstWrong(courseOfEnds(run).changes(), testQuickly));
  const filters = [...(suspect ? [(name: string) => name === suspect.name] : []), undefined];
  for (const check of checkers) {
    const announced: Checker = (pair) => (status?.(`Checking @${pair.source.name}`), check(pair));
    for (const isWanted of filters) {
      const finding = await firstWrong(course.changes(isWanted), announced);
      if (finding) return { ...(await course.blame(finding, check)), check };
    }
  }
  return undefined;
}

/** The first unit that a pass changes, as the banners of dumps write it. */
export async function firstChangedUnit(
  build: Build,
  input: string,
  pipeline: string,
  pass: string,
): Promise<string | undefined> {
  const words = ['-print-changed=quiet', `-filter-passes=${pass}`];
  const { stderr, status } = await build.run(
    ['-disable-output', `-passes=${pipeline}`, ...words],
    input,
  );
  return status === 0 ? dumpsIn(stderr).at(0)?.unit : undefined;
}

/** Each time that a pass runs on the first unit that it changes: the module before, and the function. */
export async function* placesOfChange(
  run: OutsideRun,
  pass: string | undefined,
): AsyncGenerator<{ before?: string; name?: string }> {
  const unit = pass && (await firstChangedUnit(run.build, run.input, run.pipeline, pass));
  for (const own of run.invocations) {
    if (own.pass !== pass || own.unit !== unit) continue;
    yield { before: await run.moduleBefore(own.number), name: own.name };
  }
}
