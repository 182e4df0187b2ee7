/** Runs passes on a module, and turns whatever goes wrong in one into a result that names it. */
import type { IRFunction } from '../core/ir/function';
import type { Module } from '../core/ir/module';
import { OutOfFuel, withFuel } from '../core/support/fuel';
import { ValueLabels } from '../core/syntax/value-labels';
import { verifyFunction } from '../core/verify';
import type { LogLine, Pass, UserCode } from '../passes/pass';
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
  /** Whether the pass is a user's own, so that this is no bug in irlab. */
  readonly isInUserCode?: boolean;
  /** Where in the user's file it was, if that is known. */
  readonly line?: number;
}

export interface StepResult {
  readonly remarks: readonly Remark[];
  /** The functions that the pass edited. */
  readonly edited: readonly IRFunction[];
  readonly logs: readonly LogLine[];
  /** After a failure the module may be half rewritten, and must not be used. */
  readonly failure?: Failure;
}

export interface RunSettings extends JournalSettings {
  /** Whether to verify each function that the pass edits. After a user's pass, it always is. */
  readonly verify?: boolean;
  /** Functions to leave alone. */
  readonly skipped?: ReadonlySet<IRFunction>;
  /** The one function to run on, in place of all. */
  readonly only?: IRFunction;
}

type PassCode = Pick<Pass, 'run' | 'finish'>;

const BASE_FUEL = 500_000;
const FUEL_PER_INSTRUCTION = 5000;

export function runStep(module: Module, step: Step, settings: RunSettings = {}): StepResult {
  const running = runStepByFunction(module, step, settings);
  for (;;) {
    const progress = running.next();
    if (progress.done) return progress.value;
  }
}

/** Work that pauses after each function, for a host that has other things to attend to. */
type ByFunction<Result> = Generator<void, Result>;

export function* runStepByFunction(
  module: Module,
  step: Step,
  settings: RunSettings,
): ByFunction<StepResult> {
  const run = new StepRun(module, step, settings);
  const { userCode } = step.pass;
  module.observer = run.journal;
  const failure = yield* userCode ? run.withUserCode(userCode) : run.with(step.pass);
  module.observer = undefined;
  return { remarks: run.journal.remarks, edited: [...run.edited], logs: run.logs, failure };
}

const fuelFor = (instructions: number): number => BASE_FUEL + FUEL_PER_INSTRUCTION * instructions;

const VERBS = { hang: 'did not finish on', crash: 'crashed on', invalid: 'made invalid IR of' };

class StepRun {
  readonly journal: Journal;
  readonly edited = new Set<IRFunction>();
  readonly logs: LogLine[] = [];

  constructor(
    private readonly module: Module,
    private readonly step: Step,
    private readonly settings: RunSettings,
  ) {
    this.journal = new Journal(module, settings, step.pass.userCode !== undefined);
  }

  *with(code: PassCode): ByFunction<Failure | undefined> {
    const functions = this.settings.only ? [] : this.module.definitions;
    const versions = functions.map(({ version }) => version);
    let failure = (yield* this.runOnFunctions(code)) ?? this.finish(code, Infinity);
    // A pass such as always-inline also edits functions outside their turn.
    for (const [index, fn] of functions.entries()) {
      if (fn.version === versions[index] || !fn.parent || this.edited.has(fn)) continue;
      this.edited.add(fn);
      if (this.settings.verify) failure ??= this.verify(fn);
    }
    return failure;
  }

  /** A user's pass may edit any function at any time, and all that it edits is verified. */
  *withUserCode(userCode: UserCode): ByFunction<Failure | undefined> {
    const { module } = this;
    const versions = new Map(module.definitions.map((fn) => [fn, fn.version]));
    const size = module.definitions.reduce((sum, fn) => sum + fn.instructions.length, 0);
    let code: PassCode | undefined;
    const failure =
      this.guarded(undefined, () => (code = userCode.start((line) => this.logs.push(line)))) ??
      (code && ((yield* this.runOnFunctions(code)) ?? this.finish(code, fuelFor(size))));
    if (failure) return failure;
    for (const [fn, version] of versions) {
      const invalid = fn.version === version ? undefined : this.verify(fn);
      if (invalid) return invalid;
      if (fn.version !== version) this.edited.add(fn);
    }
    return undefined;
  }

  private *runOnFunctions(code: PassCode): ByFunction<Failure | undefined> {
    const { only, skipped, verify } = this.settings;
    for (const fn of only ? [only] : this.module.definitions) {
      if (this.journal.hasStopped) break;
      if (skipped?.has(fn)) continue;
      const { version } = fn;
      let failure = this.runOn(fn, code);
      if (fn.version !== version) {
        this.edited.add(fn);
        if (verify && !this.step.pass.userCode) failure ??= this.verify(fn);
      }
      if (failure) return failure;
      yield;
    }
    return undefined;
  }

  private runOn(fn: IRFunction, code: PassCode): Failure | undefined {
    const cx = this.journal.contextFor(fn, this.step.options);
    if (fn.attributes.fn.has('optnone') && !this.step.pass.isRequired) {
      cx.missed(why`${fn} was skipped because it is optnone`);
      return undefined;
    }
    const fuel = fuelFor(fn.instructions.length);
    return this.guarded(fn, () => withFuel(fuel, () => code.run(fn, cx)));
  }

  private finish(code: PassCode, fuel: number): Failure | undefined {
    if (this.journal.hasStopped || this.settings.only) return undefined;
    const cx = this.journal.contextFor(undefined, this.step.options);
    return this.guarded(undefined, () => withFuel(fuel, () => code.finish?.(this.module, cx)));
  }

  private guarded(fn: IRFunction | undefined, work: () => void): Failure | undefined {
    try {
      work();
      return undefined;
    } catch (error) {
      if (error instanceof Stopped) return undefined;
      const { userCode } = this.step.pass;
      const { message, lines: [line, ...callers] = [] } = userCode?.explain(error) ?? {};
      if (error instanceof OutOfFuel) {
        return this.failure('hang', fn, this.journal.lastRewrites(), line);
      }
      const stack = (error instanceof Error && error.stack) || String(error);
      const calls = callers.map((caller) => `called from ${userCode?.file}:${caller}`);
      const details = message === undefined ? stack.split('\n') : [message, ...calls];
      return this.failure('crash', fn, details, line);
    }
  }

  private verify(fn: IRFunction): Failure | undefined {
    let problems: string[];
    try {
      problems = verifyFunction(fn).map(({ message }) => message);
    } catch (error) {
      // A pass whose types were never checked can put anything at all in an instruction.
      if (!this.step.pass.userCode) throw error;
      problems = [`the verifier cannot make sense of it: ${String(error)}`];
    }
    return problems.length === 0 ? undefined : this.failure('invalid', fn, problems);
  }

  private failure(
    kind: Failure['kind'],
    fn: IRFunction | undefined,
    details: readonly string[],
    line?: number,
  ): Failure {
    const { name, userCode } = this.step.pass;
    const subject = fn ? new ValueLabels(this.module).of(fn) : 'the module';
    const message = `${name} ${VERBS[kind]} ${subject}`;
    if (!userCode) return { kind, message, details };
    const place = line === undefined ? '' : `, at ${userCode.file}:${line}`;
    return { kind, message: message + place, details, isInUserCode: true, line };
  }
}
