import { checkRefinement } from '../check';
import { pairsBetween, pairsWithin, type NamedPair } from '../check/pairs';
import { blameRewrite, pairsOfStep } from '../check/steps';
import { weakest, type Counterexample, type Side, type Verdict } from '../check/verdict';
import type { Module } from '../core/ir/module';
import { ValueLabels } from '../core/syntax/value-labels';
import type { Step } from '../pipeline/parse';
import { loadInput } from './input';
import { DRIVER_OPTIONS, PIPELINE_FLAGS, stepsOf } from './opt-options';
import { Status, ToolError, type Host, type Tool } from './tool';

interface Finding {
  readonly verdict: Verdict;
  /** Which pass and rewrite it is about. */
  readonly context?: readonly string[];
}

type Checker = (pair: NamedPair) => Promise<Verdict>;

export const check: Tool = {
  name: 'check',
  summary: 'Check that a transformation is right',
  usage: '[FILE] | BEFORE AFTER | -passes=PIPELINE [options] [FILE]',
  options: [
    ...DRIVER_OPTIONS.filter(({ name }) => name === 'passes' || name === 'p'),
    ...PIPELINE_FLAGS,
  ],
  epilogue:
    'One file is checked as pairs of @src and @tgt. Each function gets one of four verdicts:\n' +
    'proved, tested, counterexample or unknown. The exit status is 1 if there is a counterexample.\n',

  async run(args, host) {
    const hasPipeline = (args.text('passes') ?? args.text('p')) !== undefined;
    const paths = args.positionals.length > 0 ? args.positionals : ['-'];
    if (paths.length > (hasPipeline ? 1 : 2)) {
      throw new ToolError(`expected ${hasPipeline ? 'one file with -passes' : 'one file or two'}`);
    }
    const steps = stepsOf(args);
    const modules: Module[] = [];
    for (const path of paths) {
      const module = await loadInput(path, host);
      if (!module) return Status.badInput;
      modules.push(module);
    }
    const checker: Checker = (pair) => checkRefinement(pair);
    const findings = hasPipeline
      ? checkPipeline(modules[0], steps, checker)
      : checkPairs(modules, checker);
    return report(findings, host);
  },
};

async function* checkPairs(
  [first, second]: readonly Module[],
  checker: Checker,
): AsyncGenerator<[string, Finding]> {
  const { pairs, lost } = second
    ? pairsBetween(first, second)
    : { pairs: pairsWithin(first), lost: [] };
  if (pairs.length === 0) {
    throw new ToolError(
      second
        ? 'the two files define no function of the same name'
        : 'there is no @src and @tgt to compare; give -passes=PIPELINE, or a second file',
    );
  }
  for (const pair of pairs) yield [pair.name, { verdict: await checker(pair) }];
  for (const name of lost) {
    yield [name, { verdict: { kind: 'unknown', detail: 'the second file does not define it' } }];
  }
}

async function* checkPipeline(
  input: Module,
  steps: readonly Step[],
  checker: Checker,
): AsyncGenerator<[string, Finding]> {
  const labels = new ValueLabels(input);
  const findings = new Map(input.definitions.map((fn) => [labels.of(fn), [] as Finding[]]));
  if (findings.size === 0) throw new ToolError('the file defines no function to check');
  let module = input;
  for (const [index, step] of steps.entries()) {
    const { pairs, after, failure } = pairsOfStep(module, step);
    if (failure)
      throw new ToolError(`${failure.message}, which is a bug in irlab`, Status.bugInIrlab);
    for (const pair of pairs) {
      const earlier = findings.get(pair.name) ?? [];
      if (earlier.at(-1)?.verdict.kind === 'counterexample') continue;
      const verdict = await checker(pair);
      const context = [`in step ${index + 1}, ${step.text}`];
      const blame =
        verdict.kind === 'counterexample' && blameRewrite(pair.source, step, verdict.example);
      if (blame) context.push(`at rewrite ${blame.number} of ${blame.total}: ${blame.sentence}`);
      earlier.push({ verdict, context: verdict.kind === 'proved' ? [] : context });
    }
    module = after;
  }
  const unchanged: Finding = { verdict: { kind: 'proved', detail: 'no pass changed it' } };
  for (const [name, all] of findings) yield [name, weakest(all) ?? unchanged];
}

async function report(findings: AsyncIterable<[string, Finding]>, host: Host): Promise<number> {
  let status: number = Status.success;
  for await (const [name, { verdict, context = [] }] of findings) {
    const lines = [`${name}: ${verdict.kind}: ${verdict.detail}`, ...context];
    if (verdict.kind === 'counterexample') {
      lines.push(...linesOf(verdict.example));
      status = Status.badInput;
    }
    host.stdout(`${lines.join('\n  ')}\n`);
  }
  return status;
}

function linesOf({ args, memory, source, target }: Counterexample): string[] {
  const side = (label: string, { outcome, events }: Side): string[] => {
    const kind = { returned: 'returns ', undefined: 'undefined behaviour: ' }[
      outcome.kind as string
    ];
    const lines = [...events, `${kind ?? ''}${outcome.text}`];
    if (outcome.poison) lines.push(outcome.poison.text);
    return lines.map((line, index) => `${index === 0 ? label : ' '.repeat(label.length)} ${line}`);
  };
  return [
    ...[...args, ...memory].map(({ name, text }) => `${name} = ${text}`),
    ...side('source:', source),
    ...side('target:', target),
  ];
}
