import { checkRefinement } from '../check';
import { findingsOf, tasksBetween, tasksWithin, type Checker } from '../check/pairs';
import { HIGHEST_LIMITS, USUAL_LIMITS, type ProofLimits } from '../check/proof/limits';
import { checkSteps } from '../check/steps';
import { exampleIn, worstFirst, type Finding, type Side } from '../check/verdict';
import type { Module } from '../core/ir/module';
import { ValueLabels } from '../core/syntax/value-labels';
import type { Pipeline } from '../pipeline/tree';
import type { Arguments, OptionSpec } from './arguments';
import { loadInput } from './input';
import { namedPipeline, PASSES_OPTIONS, PIPELINE_FLAGS, pipelineOf } from './opt-options';
import { errorOfFailure, logText, PLUGIN_OPTION, pluginFilesOf, pluginPasses } from './plugins';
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
  usage: '[FILE] | BEFORE AFTER | -passes=PIPELINE [options] [FILE]',
  options: [...LIMIT_OPTIONS, ...PASSES_OPTIONS, PLUGIN_OPTION, ...PIPELINE_FLAGS],
  epilogue:
    'One file is checked as pairs of @src and @tgt. Each function gets one of five verdicts:\n' +
    'proved, bounded, tested, counterexample or unknown. A counterexample gives exit status 1.\n',

  async run(args, host) {
    const hasPipeline = namedPipeline(args) !== undefined;
    const paths = args.positionals.length > 0 ? args.positionals : ['-'];
    if (paths.length > (hasPipeline ? 1 : 2)) {
      throw new ToolError(`expected ${hasPipeline ? 'one file with -passes' : 'one file or two'}`);
    }
    const limits = limitsOf(args);
    const steps = pipelineOf(args, await pluginPasses(await pluginFilesOf(args, host)));
    const modules: Module[] = [];
    for (const path of paths) {
      const module = await loadInput(path, host);
      if (!module) return Status.badInput;
      modules.push(module);
    }
    const [first, second] = modules;
    if (first.definitions.length === 0) {
      throw new ToolError('the file defines no function to check');
    }
    const checker: Checker = (pair) => checkRefinement(pair, host.solve, limits);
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

export function linesOf({ name, verdict, step, blame }: Finding): string[] {
  const lines = [`${name}: ${verdict.kind}: ${verdict.detail}`];
  if (step && verdict.kind !== 'proved') lines.push(`in step ${step.number}, ${step.text}`);
  if (blame) lines.push(`at rewrite ${blame.number} of ${blame.total}: ${blame.sentence}`);
  const example = exampleIn(verdict);
  if (!example) return lines;
  const { args, memory, source, target } = example;
  const facts = [...args, ...memory].map((fact) => `${fact.name} = ${fact.text}`);
  return [...lines, ...facts, ...labelled('source:', source), ...labelled('target:', target)];
}

function labelled(label: string, { story }: Side): string[] {
  return story.map((line, index) => `${index === 0 ? label : ' '.repeat(label.length)} ${line}`);
}
