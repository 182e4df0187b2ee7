import { checkRefinement } from '../check';
import { checkBetween, checkWithin, type Checker } from '../check/pairs';
import { checkSteps } from '../check/steps';
import { worstFirst, type Finding, type Side } from '../check/verdict';
import type { Module } from '../core/ir/module';
import { ValueLabels } from '../core/syntax/value-labels';
import type { Step } from '../pipeline/parse';
import { loadInput } from './input';
import { namedPipeline, PASSES_OPTIONS, PIPELINE_FLAGS, stepsOf } from './opt-options';
import { errorOfFailure, logText, PLUGIN_OPTION, pluginFilesOf, pluginPasses } from './plugins';
import { Status, ToolError, type Host, type Tool } from './tool';

export const check: Tool = {
  name: 'check',
  summary: 'Check that a transformation is right',
  usage: '[FILE] | BEFORE AFTER | -passes=PIPELINE [options] [FILE]',
  options: [...PASSES_OPTIONS, PLUGIN_OPTION, ...PIPELINE_FLAGS],
  epilogue:
    'One file is checked as pairs of @src and @tgt. Each function gets one of four verdicts:\n' +
    'proved, tested, counterexample or unknown. The exit status is 1 if there is a counterexample.\n',

  async run(args, host) {
    const hasPipeline = namedPipeline(args) !== undefined;
    const paths = args.positionals.length > 0 ? args.positionals : ['-'];
    if (paths.length > (hasPipeline ? 1 : 2)) {
      throw new ToolError(`expected ${hasPipeline ? 'one file with -passes' : 'one file or two'}`);
    }
    const steps = stepsOf(args, await pluginPasses(await pluginFilesOf(args, host)));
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
    const checker: Checker = (pair) => checkRefinement(pair, host.solve);
    if (hasPipeline) return report(checkPipeline(first, steps, checker, host), host);
    if (second) return report(checkBetween(first, second, checker), host);
    return report(checkWithin(first, checker), host);
  },
};

/** One finding for each function: that of its first worst step, as a chain is its weakest link. */
async function* checkPipeline(
  input: Module,
  steps: readonly Step[],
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
  if (verdict.kind !== 'counterexample') return lines;
  const { args, memory, source, target } = verdict.example;
  const facts = [...args, ...memory].map((fact) => `${fact.name} = ${fact.text}`);
  return [...lines, ...facts, ...labelled('source:', source), ...labelled('target:', target)];
}

function labelled(label: string, { story }: Side): string[] {
  return story.map((line, index) => `${index === 0 ? label : ' '.repeat(label.length)} ${line}`);
}
