import { checkRefinement } from '../check';
import { findingsOf, tasksBetween, tasksWithin, type Checker } from '../check/pairs';
import { HIGHEST_LIMITS, USUAL_LIMITS, type ProofLimits } from '../check/proof/limits';
import { checkSteps } from '../check/steps';
import { worstFirst, type Finding } from '../check/verdict';
import type { Module } from '../core/ir/module';
import { SourceText } from '../core/support/diagnostic';
import { ValueLabels } from '../core/syntax/value-labels';
import { logIn } from '../paste/dumps';
import type { Pipeline } from '../pipeline/tree';
import type { Arguments, OptionSpec } from './arguments';
import { linesOf } from './finding-lines';
import { loadSource } from './input';
import { Build } from './llvm/build';
import { checkLog, checkRun } from './llvm/check';
import { courseOfLog } from './llvm/course';
import { OPT_PROGRAM_OPTIONS, programsOf, readThrough, TIMEOUT_OPTION } from './llvm/options';
import { OutsideRun } from './llvm/pipeline-run';
import { namedPipeline, PASSES_OPTIONS, PIPELINE_FLAGS, pipelineOf } from './opt-options';
import { errorOfFailure, logText, PLUGIN_OPTION, pluginFilesOf, pluginPasses } from './plugins';
import { passFlagsOf } from './reduce/options';
import { Status, ToolError, type Host, type Tool } from './tool';

const LIMIT_OPTIONS: readonly OptionSpec[] = [
  {
    name: 'unroll',
    kind: 'number',
    summary: `Follow each loop for this many turns in a proof (${USUAL_LIMITS.unroll})`,
  },
  { name: 'budget', kind: 'number', summary: 'Give each proof this many times the usual work' },
];

function limitsOf(args: Arguments): ProofLimits {
  const limit = (name: keyof ProofLimits): number => {
    const value = args.atLeast(name, 1) ?? USUAL_LIMITS[name];
    if (value > HIGHEST_LIMITS[name]) {
      throw new ToolError(`-${name} is at most ${HIGHEST_LIMITS[name]}`);
    }
    return value;
  };
  return { unroll: limit('unroll'), budget: limit('budget') };
}

export const check: Tool = {
  name: 'check',
  summary: 'Check that a transformation is right',
  usage: '[FILE] | BEFORE AFTER | LOG | -passes=PIPELINE [-opt=PROGRAM] [options] [FILE]',
  options: [
    ...LIMIT_OPTIONS,
    ...PASSES_OPTIONS,
    ...OPT_PROGRAM_OPTIONS,
    TIMEOUT_OPTION,
    {
      name: 'o',
      kind: 'text',
      placeholder: 'FILE',
      summary: 'With -opt or a log, save the IR just before the first wrong pass',
    },
    PLUGIN_OPTION,
    ...PIPELINE_FLAGS,
  ],
  epilogue:
    'One file is checked as pairs of @src and @tgt, and a log of dumps pass by pass.\n' +
    'Each function gets one of five verdicts: proved, bounded, tested, counterexample or\n' +
    'unknown. A counterexample gives exit status 1.\n',

  async run(args, host) {
    const pipeline = namedPipeline(args);
    const hasPipeline = pipeline !== undefined;
    const paths = args.positionals.length > 0 ? args.positionals : ['-'];
    if (paths.length > (hasPipeline ? 1 : 2)) {
      throw new ToolError(`expected ${hasPipeline ? 'one file with -passes' : 'one file or two'}`);
    }
    const limits = limitsOf(args);
    const checker: Checker = (pair) => checkRefinement(pair, host.solve, limits);
    const setup = { check: checker, host, outputPath: args.text('o') };
    const programs = programsOf(args);
    const build =
      programs && (await Build.open('opt', programs, host, passFlagsOf(args, PIPELINE_FLAGS)));
    const read = (path: string): Promise<string> => readThrough(build, path, host);
    if (build && hasPipeline) {
      const input = await build.readable(await read(paths[0]));
      return checkRun(await OutsideRun.of(build, input, pipeline), setup);
    }
    const steps = pipelineOf(args, await pluginPasses(await pluginFilesOf(args, host), host));
    const modules: Module[] = [];
    for (const path of paths) {
      const text = await read(path);
      const log = paths.length === 1 && !hasPipeline && logIn(text);
      if (log) return checkLog(courseOfLog(log), setup);
      if (setup.outputPath !== undefined)
        throw new ToolError('-o is for -opt with -passes, or a log');
      const module = await loadSource(new SourceText(text), path, host);
      if (!module) return Status.badInput;
      modules.push(module);
    }
    const [first, second] = modules;
    if (first.definitions.length === 0) {
      throw new ToolError('the file defines no function to check');
    }
    if (hasPipeline) return report(checkPipeline(first, steps, checker, host), host);
    const tasks = second ? tasksBetween(first, second) : tasksWithin(first);
    return report(findingsOf(tasks, checker), host);
  },
};

/** One finding for each function: that of its first worst step, as a chain is its weakest link. */
async function* checkPipeline(
  input: Module,
  steps: Pipeline,
  checker: Checker,
  host: Host,
): AsyncGenerator<Finding> {
  const labels = new ValueLabels(input);
  const findings = new Map(input.definitions.map((fn): [string, Finding[]] => [labels.of(fn), []]));
  for await (const progress of checkSteps(input, steps, checker)) {
    if (progress.kind === 'finding') findings.get(progress.finding.name)?.push(progress.finding);
    if (progress.kind === 'logged') host.stderr(logText(progress.pass, progress.logs));
    if (progress.kind === 'failure') throw errorOfFailure(progress.failure);
  }
  for (const [name, all] of findings) {
    yield worstFirst(all)[0] ?? { name, verdict: { kind: 'proved', detail: 'no pass changed it' } };
  }
}

async function report(findings: AsyncIterable<Finding>, host: Host): Promise<number> {
  const kinds = new Set<string>();
  for await (const finding of findings) {
    kinds.add(finding.verdict.kind);
    host.stdout(`${linesOf(finding).join('\n  ')}\n`);
  }
  if (kinds.size === 0) {
    throw new ToolError('there is no @src and @tgt to compare; give -passes, or a second file');
  }
  return kinds.has('counterexample') ? Status.badInput : Status.success;
}
