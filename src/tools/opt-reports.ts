/** What `opt` says on standard error about its work: dumps, remarks, bisection and timing. */
import { diffLines } from 'diff';
import type { IRFunction } from '../core/ir/function';
import type { Module } from '../core/ir/module';
import { textOfBytes } from '../core/support/bytes';
import { ModulePrinter, printModule } from '../core/syntax/print-module';
import { writeFunction } from '../core/syntax/print/function';
import { ValueLabels } from '../core/syntax/value-labels';
import { verifyFunction } from '../core/verify';
import type { Step } from '../pipeline/parse';
import { sentenceOf, type Remark } from '../pipeline/remarks';
import { runStep, type Failure, type RunSettings } from '../pipeline/run';
import type { Arguments, OptionSpec } from './arguments';
import { timingReport } from './opt-timing';
import { logText } from './plugins';
import { regexTest } from './regex-option';
import { Unsupported } from './tool';

/** Both hosts have it, though the language itself does not. */
declare const performance: { now(): number };

export const REPORT_OPTIONS: readonly OptionSpec[] = [
  { name: 'print-after-all', kind: 'switch', summary: 'Print each function after each pass' },
  {
    name: 'print-changed',
    kind: 'text',
    placeholder: 'quiet|diff|diff-quiet',
    isValueOptional: true,
    summary: 'Print a function whenever a pass changes it',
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
  {
    name: 'opt-bisect-limit',
    kind: 'number',
    summary: 'Number each run of a pass on a function, and skip those after N; -1 skips none',
  },
  { name: 'time-passes', kind: 'switch', summary: 'Print how long each pass took' },
];

const CHANGE_STYLES = ['', 'quiet', 'diff', 'diff-quiet'];

/** Dumps and timings name a pass by its class in LLVM, and scripts search for those names. */
const CLASS_WORDS = new Map([
  ['simplifycfg', 'SimplifyCFG'],
  ['instsimplify', 'InstSimplify'],
  ['instcombine', 'InstCombine'],
  ['instnamer', 'InstructionNamer'],
  ['mem2reg', 'Promote'],
  ['reg2mem', 'RegToMem'],
  ['verify', 'Verifier'],
]);
const ACRONYM = /^([ab]?dce|cse|dse|gvn|lcssa|licm|sccp|sroa)$/;

function classNameOf({ pass }: Step): string {
  const words = pass.name.split('-').map((word) => {
    if (ACRONYM.test(word)) return word.toUpperCase();
    return CLASS_WORDS.get(word) ?? word.charAt(0).toUpperCase() + word.slice(1);
  });
  return `${words.join('')}Pass`;
}

function failureAtEnd(edited: Iterable<IRFunction>): Failure | undefined {
  const details = [...edited].flatMap((fn) => (fn.parent ? verifyFunction(fn) : []));
  if (details.length === 0) return undefined;
  const message = 'a pass made invalid IR (-verify-each tells which)';
  return { kind: 'invalid', message, details: details.map((problem) => problem.message) };
}

/**
 * Runs a pipeline and keeps its reports. irlab takes a pass through the whole module, and LLVM
 * takes a function through the whole pipeline, so reports are filed by function to come out in
 * LLVM's order.
 */
export class ReportingRun {
  private readonly changeStyle: string | undefined;
  private readonly wanted: Record<Remark['kind'], (passName: string) => boolean>;
  private readonly filed = new Map<number, string>();
  private readonly milliseconds = new Map<string, number>();
  private opening = '';
  private logged = '';

  /** Throws {@link Unsupported} if an option makes no sense. */
  constructor(
    private readonly args: Arguments,
    private readonly steps: readonly Step[],
  ) {
    this.changeStyle = args.text('print-changed');
    if (!CHANGE_STYLES.includes(this.changeStyle ?? '')) {
      throw new Unsupported(`irlab does not have -print-changed=${this.changeStyle}`);
    }
    this.wanted = {
      rewrite: nameFilter(args, 'pass-remarks'),
      missed: nameFilter(args, 'pass-remarks-missed'),
      note: () => true,
      output: () => true,
    };
  }

  run(module: Module, settings: RunSettings): Failure | undefined {
    const functions = [...module.definitions];
    for (const fn of functions) this.filed.set(fn.id, '');
    if (this.changeStyle?.endsWith('quiet') === false) {
      this.opening = `*** IR Dump At Start ***\n${printModule(module)}`;
    }
    const printsFunctions = this.changeStyle !== undefined || this.args.isOn('print-after-all');
    let before = printsFunctions ? textsOf(module) : undefined;
    const verify = settings.verify || this.args.isOn('verify-each') || this.steps.length === 1;
    const unverified = new Set<IRFunction>();

    for (const [index, step] of this.steps.entries()) {
      const { name } = step.pass;
      const skipped = this.bisect(functions, index);
      const explain = this.wanted.rewrite(name) || this.wanted.missed(name);
      const started = performance.now();
      const own = { ...settings, verify, explain, skipped };
      const { remarks, logs, failure, edited } = runStep(module, step, own);
      if (!verify) for (const fn of edited) unverified.add(fn);
      const spent = this.milliseconds.get(classNameOf(step)) ?? 0;
      this.milliseconds.set(classNameOf(step), spent + performance.now() - started);

      this.logged += logText(step.pass, logs);
      this.fileRemarks(module, name, remarks);
      if (failure) return failure;
      if (!before) continue;
      const after = textsOf(module);
      for (const fn of functions) {
        if (skipped.has(fn) || fn.attributes.fn.has('optnone')) continue;
        this.fileDumps(fn, step, before.get(fn) ?? '', after.get(fn) ?? '');
      }
      before = after;
    }
    return failureAtEnd(unverified);
  }

  text(): string {
    const timing = this.args.isOn('time-passes') ? timingReport(this.milliseconds) : '';
    return [this.opening, this.logged, ...this.filed.values(), timing].join('');
  }

  private file(functionId: number, text: string): void {
    this.filed.set(functionId, (this.filed.get(functionId) ?? '') + text);
  }

  /** The functions that the step at `index` must leave alone. */
  private bisect(functions: readonly IRFunction[], index: number): Set<IRFunction> {
    const skipped = new Set<IRFunction>();
    const limit = this.args.number('opt-bisect-limit');
    if (limit === undefined) return skipped;
    const { name } = this.steps[index].pass;
    for (const [place, fn] of functions.entries()) {
      const number = place * this.steps.length + index + 1;
      if (limit !== -1 && number > limit) skipped.add(fn);
      const verb = skipped.has(fn) ? 'NOT running' : 'running';
      this.file(fn.id, `BISECT: ${verb} pass (${number}) ${name} on ${textOfBytes(fn.name)}\n`);
    }
    return skipped;
  }

  private fileRemarks(module: Module, passName: string, remarks: readonly Remark[]): void {
    if (remarks.length === 0) return;
    const labels = new ValueLabels(module);
    const names = new Map([...module.definitions].map((fn) => [fn.id, labels.of(fn)]));
    for (const { kind, functionId, phrases } of remarks) {
      if (!this.wanted[kind](passName)) continue;
      const subject = `${passName} in ${names.get(functionId) ?? 'the module'}`;
      const text = sentenceOf(phrases);
      this.file(
        functionId,
        kind === 'output' ? text : `remark: <unknown>:0:0: ${subject}: ${text}\n`,
      );
    }
  }

  private fileDumps(fn: IRFunction, step: Step, before: string, after: string): void {
    const title = `IR Dump After ${classNameOf(step)} on ${textOfBytes(fn.name)}`;
    const style = this.changeStyle;
    if (this.args.isOn('print-after-all')) this.file(fn.id, `; *** ${title} ***\n${after}`);
    if (style === undefined) return;
    if (before !== after) {
      const body = style.startsWith('diff') ? markedLines(before, after) : after;
      this.file(fn.id, `*** ${title} ***\n${body}`);
    } else if (!style.endsWith('quiet')) {
      this.file(fn.id, `*** ${title} omitted because no change ***\n`);
    }
  }
}

function nameFilter(args: Arguments, option: string): (passName: string) => boolean {
  const source = args.text(option);
  return source ? regexTest(source, `-${option}`) : () => false;
}

function textsOf(module: Module): Map<IRFunction, string> {
  const { writer } = new ModulePrinter(module);
  const texts = new Map<IRFunction, string>();
  for (const fn of module.definitions) {
    let text = '';
    writeFunction(writer, fn, (line) => (text += `${line}\n`));
    texts.set(fn, text);
  }
  return texts;
}

/** Past this, finding the least difference takes too long, and every line is shown as changed. */
const MAX_EDITS = 2000;

function markedLines(before: string, after: string): string {
  const marked = (mark: string, text: string): string => text.replace(/^(?=.|\n)/gm, mark);
  const changes = diffLines(before, after, { maxEditLength: MAX_EDITS });
  if (!changes) return marked('-', before) + marked('+', after);
  const pieces = changes.map(({ added, removed, value }) => {
    if (added) return marked('+', value);
    return marked(removed ? '-' : ' ', value);
  });
  return pieces.join('');
}
