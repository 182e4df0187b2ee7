/** Runs a reduced module once more, with the full time limit, for all that a report of the bug says. */
import { checkRefinement } from '../../check';
import type { Solver } from '../../check/solver';
import type { Snapshot } from '../../reduce/protocol';
import { linesOf } from '../finding-lines';
import type { Build } from './build';
import { courseOf, firstWrong, miscompilation } from './course';
import { generateCode } from './llc-run';
import { OutsideRun } from './pipeline-run';
import type { Evidence } from './protocol';

/** Nothing, if the module shows no fault. */
export async function gatherEvidence(
  build: Build,
  { text: input, pipeline: parts }: Snapshot,
  solve: Solver | undefined,
): Promise<Evidence | undefined> {
  const pipeline = parts.join();
  const passes = build.tool === 'opt' ? ['-S', `-passes=${pipeline}`] : [];
  const common = {
    version: build.version,
    tool: build.tool,
    words: [...passes, ...build.arguments],
    pipeline,
    input,
  };
  if (build.tool === 'llc') {
    const { fault } = await generateCode(build, input);
    return fault && { ...common, fault, lines: fault.details };
  }
  const run = await OutsideRun.of(build, input, pipeline);
  const course = await courseOf(run);
  const finding =
    course && (await firstWrong(course.changes(), (pair) => checkRefinement(pair, solve)));
  if (finding && !run.fault) {
    const fault = miscompilation(finding, finding.step?.text ?? '');
    return {
      ...common,
      fault,
      output: run.output,
      lines: linesOf({ ...finding, step: undefined }),
    };
  }
  const { fault } = run;
  if (fault?.kind !== 'invalid') return fault && { ...common, fault, lines: fault.details };
  const { stdout } = await build.run([...passes, '-disable-verify'], input);
  const words = [...common.words, '-verify-each'];
  return { ...common, words, fault, output: stdout || undefined, lines: fault.details };
}
