/** What `opt` says on standard error about its work: remarks, bisection, dumps and timing. */
import type { IRFunction } from '../core/ir/function';
import type { Module } from '../core/ir/module';
import { ValueLabels } from '../core/syntax/value-labels';
import { verifyFunction } from '../core/verify';
import type { Pass } from '../passes/pass';
import type { Call, Failure, Invocation } from '../pipeline/invocation';
import type { RunSettings } from '../pipeline/invoker';
import { Omissions, omissionsWarning } from '../pipeline/omissions';
import { classNameOf, unitText } from '../pipeline/print';
import { sentenceOf, subjectsOf, type Remark } from '../pipeline/remarks';
import { PipelineRun } from '../pipeline/run';
import type { Pipeline } from '../pipeline/tree';
import type { Arguments, OptionSpec } from './arguments';
import { DUMP_OPTIONS, Dumps } from './opt-dumps';
import { timingReport } from './opt-timing';
import { logText } from './plugins';
import { regexTest } from './regex-option';
import { SourcePlaces } from '../core/ir/source-places';

const NOWHERE = { file: '<unknown>', line: 0, column: 0 };

/** Both hosts have it, though the language itself does not. */
declare const performance: { now(): number };

/** They make LLVM check its own analyses, or change only how it stores things. */
const WITHOUT_EFFECT = `verify-memoryssa verify-dom-info verify-loop-info verify-loop-lcssa
  verify-scev verify-scev-strict verify-assumption-cache verify-analysis-invalidation
  verify-region-info disable-verify enable-new-pm preserve-bc-uselistorder f
  disable-symbolication`.split(/\s+/);

export const REPORT_OPTIONS: readonly OptionSpec[] = [
  ...DUMP_OPTIONS,
  {
    name: 'print-pipeline-passes',
    kind: 'switch',
    summary: 'Print the pipeline with every adaptor and parameter, in place of running it',
  },
  {
    name: 'pass-remarks',
    kind: 'text',
    placeholder: 'REGEX',
    summary: 'Say why the passes with a matching name made each rewrite',
  },
  {
    name: 'pass-remarks-missed',
    kind: 'text',
    placeholder: 'REGEX',
    summary: 'Say what the passes with a matching name left alone, and why',
  },
  { name: 'verify-each', kind: 'switch', summary: 'Verify after each pass, not only at the end' },
  { name: 'time-passes', kind: 'switch', summary: 'Print how long each pass took' },
  ...WITHOUT_EFFECT.map((name): OptionSpec => ({
    name,
    kind: 'switch',
    summary: '',
    isUnlisted: true,
  })),
];

/** Runs a pipeline, and writes the reports that the arguments ask for. */
export class ReportingRun {
  private readonly wanted: Record<Remark['kind'], (passName: string) => boolean>;
  private readonly milliseconds = new Map<string, number>();
  private readonly dumps: Dumps;
  private readonly omissions = new Omissions();
  private readonly pieces: string[] = [];
  /** By id, as they were at the start of an invocation: a function may be erased in it. */
  private readonly functionNames = new Map<number, string>();
  private places: SourcePlaces | undefined;

  /** Throws `Unsupported` if an option makes no sense. */
  constructor(
    private readonly args: Arguments,
    private readonly pipeline: Pipeline,
  ) {
    this.dumps = new Dumps(args, (text) => this.pieces.push(text));
    this.wanted = {
      rewrite: nameFilter(args, 'pass-remarks'),
      missed: nameFilter(args, 'pass-remarks-missed'),
      note: () => true,
      output: () => true,
    };
  }

  run(module: Module, settings: RunSettings): Failure | undefined {
    const { args, pipeline, dumps, wanted } = this;
    const verify = settings.verify || args.isOn('verify-each') || pipeline.steps.length === 1;
    const unverified = new Set<IRFunction>();
    const isTimed = args.isOn('time-passes');
    let started = 0;
    const run = new PipelineRun(module, pipeline, {
      ...settings,
      verify,
      explain: ({ name }) => wanted.rewrite(name) || wanted.missed(name),
      before: (call) => {
        this.announce(call);
        this.omissions.note(call, module);
        dumps.before(call, module);
        if (isTimed) started = performance.now();
      },
    });
    this.nameFunctions(module);
    if (args.text('pass-remarks') ?? args.text('pass-remarks-missed'))
      this.places = new SourcePlaces(module);
    dumps.start(module);
    for (const invocation of run) {
      if (isTimed) this.charge(invocation.pass, performance.now() - started);
      this.report(invocation, module);
      if (invocation.failure) return invocation.failure;
      dumps.after(invocation, module);
      for (const edited of invocation.change?.edited ?? []) {
        if (!verify && edited.kind === 'function') unverified.add(edited);
      }
    }
    return failureAtEnd(unverified);
  }

  text(): string {
    const timing = this.args.isOn('time-passes') ? timingReport(this.milliseconds) : '';
    const warning = omissionsWarning(this.omissions.passes);
    return this.pieces.join('') + timing + (warning ? `warning: ${warning}\n` : '');
  }

  private announce({ bisectNumber, skipped, pass, unit }: Call): void {
    if (bisectNumber === undefined) return;
    const verb = skipped === 'past the limit' ? 'NOT running' : 'running';
    // LLVM knows these only by their classes.
    const name = /^invalidate<(?!all>)/.test(pass.name) ? classNameOf(pass) : pass.name;
    this.pieces.push(`BISECT: ${verb} pass (${bisectNumber}) ${name} on ${unitText(unit)}\n`);
  }

  private charge(pass: Pass, time: number): void {
    const name = classNameOf(pass);
    this.milliseconds.set(name, (this.milliseconds.get(name) ?? 0) + time);
  }

  private nameFunctions(module: Module): void {
    const labels = new ValueLabels(module);
    for (const fn of module.functions) this.functionNames.set(fn.id, labels.of(fn));
  }

  private report({ step, pass, remarks, logs }: Invocation, module: Module): void {
    if (logs.length > 0) this.pieces.push(logText(pass, logs));
    for (const remark of remarks) {
      const { kind, functionId, phrases } = remark;
      if (!this.wanted[kind](step.pass.name)) continue;
      if (functionId && !this.functionNames.has(functionId)) this.nameFunctions(module);
      const subject = `${pass.name} in ${this.functionNames.get(functionId) ?? 'the module'}`;
      const text = sentenceOf(phrases);
      const { file, line, column } = this.places?.placeOf(subjectsOf(remark)) ?? NOWHERE;
      this.pieces.push(
        kind === 'output' ? text : `remark: ${file}:${line}:${column}: ${subject}: ${text}\n`,
      );
    }
  }
}

function failureAtEnd(edited: Iterable<IRFunction>): Failure | undefined {
  const details = [...edited].flatMap((fn) => (fn.parent ? verifyFunction(fn) : []));
  if (details.length === 0) return undefined;
  const message = 'a pass made invalid IR (-verify-each tells which)';
  return { kind: 'invalid', message, details: details.map((problem) => problem.message) };
}

function nameFilter(args: Arguments, option: string): (passName: string) => boolean {
  const source = args.text(option);
  return source ? regexTest(source, `-${option}`) : () => false;
}
