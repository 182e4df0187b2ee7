/** Runs passes on a module, and turns whatever goes wrong in one into a result that names it. */
import type { IRFunction } from '../core/ir/function';
import { listenToEdits } from '../core/ir/listeners';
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

/** Runs the steps in turn, verifying after each. It ends at the first failure, and gives that. */
export function runSteps(module: Module, steps: readonly Step[]): Failure | undefined {
  for (const step of steps) {
    const { failure } = runStep(module, step, { verify: true });
    if (failure) return failure;
  }
  return undefined;
}

/** Work that pauses after each function, for a host that has other things to attend to. */
type ByFunction<Result> = Generator<void, Result>;

export function* runStepByFunction(
  module: Module,
  step: Step,
  settings: RunSettings,
): ByFunction<StepResult> {
  const run = new StepRun(module, step, settings);
  const stopListening = listenToEdits(module, run.journal);
  const failure = yield* run.run();
  stopListening();
  return { remarks: run.journal.remarks, edited: run.edited, logs: run.logs, failure };
}

const fuelFor = (instructions: number): number => BASE_FUEL + FUEL_PER_INSTRUCTION * instructions;

const VERBS = { hang: 'did not finish on', crash: 'crashed on', invalid: 'made invalid IR of' };

class StepRun {
  readonly journal: Journal;
  readonly edited: IRFunction[] = [];
  readonly logs: LogLine[] = [];

  constructor(
    private readonly module: Module,
    private readonly step: Step,
    private readonly settings: RunSettings,
  ) {
    this.journal = new Journal(module, settings, step.pass.userCode !== undefined);
  }

  /** A pass may edit a function outside its turn, so what it edited is known only at the end. */
  *run(): ByFunction<Failure | undefined> {
    const { only, verify } = this.settings;
    const { userCode } = this.step.pass;
    const functions = only ? [only] : this.module.definitions;
    const versions = functions.map(({ version }) => version);
    let failure = yield* userCode
      ? this.runUserCode(userCode, functions)
      : this.runCode(this.step.pass, functions);
    for (const [index, fn] of functions.entries()) {
      if (fn.version === versions[index] || !fn.parent) continue;
      this.edited.push(fn);
      if (verify || userCode) failure ??= this.verify(fn);
    }
    return failure;
  }

  private *runUserCode(
    userCode: UserCode,
    functions: readonly IRFunction[],
  ): ByFunction<Failure | undefined> {
    const size = functions.reduce((sum, fn) => sum + fn.instructionCount, 0);
    let code: PassCode | undefined;
    const failure = this.guarded(undefined, () => {
      code = userCode.start((line) => this.logs.push(line));
    });
    if (failure || !code) return failure;
    return yield* this.runCode(code, functions, fuelFor(size));
  }

  private *runCode(
    code: PassCode,
    functions: readonly IRFunction[],
    fuelToFinish = Infinity,
  ): ByFunction<Failure | undefined> {
    for (const fn of functions) {
      if (this.journal.hasStopped) break;
      const failure = this.settings.skipped?.has(fn) ? undefined : this.runOn(fn, code);
      if (failure) return failure;
      yield;
    }
    return this.finish(code, fuelToFinish);
  }

  private runOn(fn: IRFunction, code: PassCode): Failure | undefined {
    const cx = this.journal.contextFor(fn, this.step.options);
    if (fn.attributes.fn.has('optnone') && !this.step.pass.isRequired) {
      cx.missed(why`${fn} was skipped because it is optnone`);
      return undefined;
    }
    // A switch is one instruction, but each of its cases may take a rewrite.
    const cases = fn.blocks.reduce((sum, { last }) => sum + (last?.keys.length ?? 0), 0);
    const fuel = fuelFor(fn.instructionCount + cases);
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
