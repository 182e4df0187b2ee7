/** Runs passes on a module, and turns whatever goes wrong in one into a result that names it. */
import type { IRFunction } from '../core/ir/function';
import type { Module } from '../core/ir/module';
import { OutOfFuel, withFuel } from '../core/support/fuel';
import { ValueLabels } from '../core/syntax/value-labels';
import { verifyFunction } from '../core/verify';
import { why } from '../passes/reason';
import { Journal, Stopped, type JournalSettings } from './journal';
import type { Step } from './parse';
import type { Remark } from './remarks';

export interface Failure {
  readonly kind: 'hang' | 'crash' | 'invalid';
  /** Names the pass and the function. */
  readonly message: string;
  /** The last rewrites of a hang, the stack of a crash, or what the verifier found. */
  readonly details: readonly string[];
}

export interface StepResult {
  readonly remarks: readonly Remark[];
  /** The functions that the pass edited. */
  readonly edited: readonly IRFunction[];
  /** After a failure the module may be half rewritten, and must not be used. */
  readonly failure?: Failure;
}

export interface RunSettings extends JournalSettings {
  /** Whether to verify each function that the pass edits. */
  readonly verify?: boolean;
  /** Functions to leave alone. */
  readonly skipped?: ReadonlySet<IRFunction>;
  /** The one function to run on, in place of all. */
  readonly only?: IRFunction;
}

const BASE_FUEL = 500_000;
const FUEL_PER_INSTRUCTION = 5000;

export function runStep(module: Module, step: Step, settings: RunSettings = {}): StepResult {
  const journal = new Journal(module, settings);
  const edited: IRFunction[] = [];
  let failure: Failure | undefined;
  module.observer = journal;
  for (const fn of settings.only ? [settings.only] : module.definitions) {
    if (journal.hasStopped) break;
    if (settings.skipped?.has(fn)) continue;
    const { version } = fn;
    failure = runOnFunction(fn, step, journal);
    if (fn.version !== version) {
      edited.push(fn);
      if (settings.verify) failure ??= checkResult(fn, step);
    }
    if (failure) break;
  }
  if (!failure && !journal.hasStopped && !settings.only) {
    const finish = (): void =>
      step.pass.finish?.(module, journal.contextFor(undefined, step.options));
    failure = guarded(undefined, step, journal, finish);
  }
  module.observer = undefined;
  return { remarks: journal.remarks, edited, failure };
}

function runOnFunction(fn: IRFunction, step: Step, journal: Journal): Failure | undefined {
  const cx = journal.contextFor(fn, step.options);
  if (fn.attributes.fn.has('optnone') && !step.pass.isRequired) {
    cx.missed(why`${fn} was skipped because it is optnone`);
    return undefined;
  }
  const fuel = BASE_FUEL + FUEL_PER_INSTRUCTION * fn.instructions.length;
  return guarded(fn, step, journal, () => withFuel(fuel, () => step.pass.run(fn, cx)));
}

function guarded(
  fn: IRFunction | undefined,
  step: Step,
  journal: Journal,
  work: () => void,
): Failure | undefined {
  try {
    work();
    return undefined;
  } catch (error) {
    if (error instanceof Stopped) return undefined;
    if (error instanceof OutOfFuel) {
      return failureIn(fn, step, 'hang', 'did not finish on', journal.lastRewrites());
    }
    const stack = (error instanceof Error && error.stack) || String(error);
    return failureIn(fn, step, 'crash', 'crashed on', stack.split('\n'));
  }
}

function checkResult(fn: IRFunction, step: Step): Failure | undefined {
  const problems = verifyFunction(fn).map(({ message }) => message);
  if (problems.length === 0) return undefined;
  return failureIn(fn, step, 'invalid', 'made invalid IR of', problems);
}

function failureIn(
  fn: IRFunction | undefined,
  { pass }: Step,
  kind: Failure['kind'],
  verb: string,
  details: readonly string[],
): Failure {
  const subject = fn ? new ValueLabels(fn.module).of(fn) : 'the module';
  return { kind, message: `${pass.name} ${verb} ${subject}`, details };
}
