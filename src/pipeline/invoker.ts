/** Runs one pass on one unit, and turns whatever goes wrong into a result that names the pass. */
import type { IRFunction } from '../core/ir/function';
import { listenToEdits } from '../core/ir/listeners';
import type { Module } from '../core/ir/module';
import { OutOfFuel, withFuel } from '../core/support/fuel';
import { OverLimit } from '../core/support/limits';
import { ValueLabels } from '../core/syntax/value-labels';
import { verifyFunction } from '../core/verify';
import type { LogLine, Pass, PassContext, StartedCode } from '../passes/pass';
import { why } from '../passes/reason';
import { FuelBudget } from './fuel-budget';
import type { Call, Change, Failure, Invocation, Unit } from './invocation';
import { Journal, Stopped } from './journal';
import { usualOptionsOf } from './parameters';
import type { PipelineSettings, Step } from './tree';

export interface RunSettings {
  /** Whether to put reasons into words and keep them: for all passes, or for some. */
  readonly explain?: boolean | ((pass: Pass) => boolean);
  /** Whether to verify each function that a pass edits. After a user's pass, it always is. */
  readonly verify?: boolean;
  /** Whether it is an error to edit outside `cx.rewrite`, or to leave invalid IR after one. */
  readonly strict?: boolean;
  /** Ends the run after this rewrite, which is counted from 1 over all that the step does. */
  readonly stopAfter?: { readonly step: number; readonly rewrite: number };
  /** Called before each invocation, even one that is skipped. */
  readonly before?: (call: Call) => void;
  /** Called before the first rewrite of each change. */
  readonly beforeChange?: (call: Call) => void;
  /** `look` is called before each rewrite of the step that `stopAfter` names, from `from` on. */
  readonly watch?: { readonly from: number; readonly look: () => void };
}

/** All that one invocation leaves for the next, besides the module. */
export interface Counters {
  invocations: number;
  bisected: number;
  /** For each step, by its number. */
  readonly rewrites: number[];
}

/** An invocation to be made. */
export interface Order {
  readonly step: Step;
  readonly pass: Pass;
  readonly unit: Unit;
  /** What the unit adds to the context of a pass. */
  readonly extras?: object;
  /** Asked afterwards: whether the next invocation goes on with the same change. */
  readonly continues?: () => boolean;
  /** Whether to call the `finish` of a user's pass in place of its `run`. */
  readonly isFinish?: boolean;
}

/** A change that is still being made. */
interface OpenChange {
  readonly journal: Journal;
  readonly rewritesBefore: number;
  call: Call;
  first?: Call;
}

const VERBS = { hang: 'did not finish on', crash: 'crashed on', invalid: 'made invalid IR of' };

export class Invoker {
  /** Set after a failure, and after the rewrite that `stopAfter` names. */
  hasEnded = false;
  private readonly budget: FuelBudget;
  private readonly started = new Map<Step, StartedCode>();
  private logs: LogLine[] = [];
  private open: OpenChange | undefined;

  constructor(
    readonly module: Module,
    private readonly pipeline: PipelineSettings,
    private readonly settings: RunSettings,
    readonly counters: Counters,
  ) {
    this.budget = new FuelBudget(module);
  }

  /** Once a user's pass has run, its variables are state that no checkpoint can hold. */
  get hasUserState(): boolean {
    return this.started.size > 0;
  }

  invoke(order: Order): Invocation {
    const call = this.callFor(order);
    this.settings.before?.(call);
    const open = (this.open ??= this.openChange(call));
    const { journal } = open;
    open.call = call;
    const rewritesSoFar = journal.rewrites;
    const isOwn = call.pass === call.step.pass;
    const cx = journal.contextFor(isOwn ? call.step : usualOptionsOf(call.pass));
    if (call.skipped === 'optnone' && isOwn && 'fn' in call.unit) {
      cx.missed(why`${call.unit.fn} was skipped because it is optnone`);
    }

    let failure = call.skipped ? undefined : this.guarded(call, journal, () => this.run(order, cx));
    const objection = call.pass.omission?.objection?.(this.module);
    if (objection) failure = { kind: 'invalid', message: objection, details: [], isRefusal: true };
    let change: Change | undefined;
    if (failure || journal.hasStopped || !order.continues?.()) {
      this.open = undefined;
      this.counters.rewrites[call.step.number] = open.rewritesBefore + journal.rewrites;
      failure ??= this.verify(call, journal);
      if (!failure) change = changeOf(open);
    }
    this.hasEnded = failure !== undefined || journal.hasStopped;
    const { remarks } = journal;
    const { logs } = this;
    journal.remarks = [];
    this.logs = [];
    const hasRewritten = journal.rewrites > rewritesSoFar;
    const { number, step, pass, unit, bisectNumber, skipped } = call;
    // prettier-ignore
    return { number, step, pass, unit, bisectNumber, skipped, remarks, logs, hasRewritten, change, failure };
  }

  private callFor({ step, pass, unit }: Order): Call {
    const { disabled, bisectLimit } = this.pipeline;
    let skipped: Call['skipped'];
    let bisectNumber: number | undefined;
    if (!pass.isRequired) {
      if (disabled?.has(pass.name)) skipped = 'disabled';
      else if (bisectLimit !== undefined) bisectNumber = ++this.counters.bisected;
      if (bisectNumber && bisectNumber > (bisectLimit ?? 0)) skipped = 'past the limit';
      if ('fn' in unit && unit.fn.attributes.fn.has('optnone')) skipped ??= 'optnone';
    }
    if (pass.omission) skipped ??= 'omitted';
    return { number: ++this.counters.invocations, step, pass, unit, bisectNumber, skipped };
  }

  private openChange(call: Call): OpenChange {
    const { explain = false, strict = false, stopAfter, beforeChange, watch } = this.settings;
    const { step, unit } = call;
    const rewritesBefore = this.counters.rewrites[step.number] ?? 0;
    const last = stopAfter?.step === step.number ? stopAfter.rewrite - rewritesBefore : undefined;
    const journal = new Journal(this.module, 'fn' in unit ? unit.fn : undefined, {
      explain: typeof explain === 'function' ? explain(step.pass) : explain,
      // Nothing has tested a user's pass.
      checksEdits: strict || step.pass.userCode !== undefined,
      checksRewrites: strict,
      stopAfter: last,
      beforeRewrite: (number) => {
        if (number === 1) {
          open.first = open.call;
          if (beforeChange) withFuel(Infinity, () => beforeChange(open.call));
        }
        if (last === undefined || !watch || rewritesBefore + number < watch.from) return false;
        withFuel(Infinity, watch.look);
        return true;
      },
    });
    const open: OpenChange = { journal, rewritesBefore, call };
    return open;
  }

  private run({ step, pass, unit, extras, isFinish }: Order, cx: PassContext): void {
    const code = pass.userCode && this.userCodeOf(step, pass.userCode);
    withFuel(this.budget.for(unit), () => {
      if (isFinish) return code?.finish(this.module, cx);
      // The parser has put each pass where it gets its own kind of unit, and its own context.
      const runner: Pick<StartedCode, 'run'> = code ?? pass;
      return runner.run(subjectOf(unit, this.module), Object.assign(cx, extras));
    });
  }

  private userCodeOf(step: Step, userCode: NonNullable<Pass['userCode']>): StartedCode {
    const code = this.started.get(step) ?? userCode.start((line) => this.logs.push(line));
    this.started.set(step, code);
    return code;
  }

  private guarded(call: Call, journal: Journal, work: () => void): Failure | undefined {
    const stopListening = listenToEdits(this.module, journal);
    try {
      work();
      return undefined;
    } catch (error) {
      if (error instanceof Stopped) return undefined;
      if (error instanceof OverLimit) {
        const message = `${call.pass.name} has stopped: ${error.message}`;
        return { kind: 'invalid', message, details: [], isRefusal: true };
      }
      const { userCode } = call.pass;
      const { message, lines: [line, ...callers] = [] } = userCode?.explain(error) ?? {};
      const fn = functionOf(call.unit);
      if (error instanceof OutOfFuel)
        return failureOf('hang', call, fn, journal.lastRewrites(), line);
      const stack = (error instanceof Error && error.stack) || String(error);
      const calls = callers.map((caller) => `called from ${userCode?.file}:${caller}`);
      const details = message === undefined ? stack.split('\n') : [message, ...calls];
      return failureOf('crash', call, fn, details, line);
    } finally {
      stopListening();
    }
  }

  private verify(call: Call, { editedGlobals }: Journal): Failure | undefined {
    const { userCode } = call.pass;
    if (!this.settings.verify && !userCode) return undefined;
    for (const fn of editedGlobals) {
      if (fn.kind !== 'function' || !fn.parent) continue;
      let problems: string[];
      try {
        problems = verifyFunction(fn).map(({ message }) => message);
      } catch (error) {
        // A pass whose types were never checked can put anything at all in an instruction.
        if (!userCode) throw error;
        problems = [`the verifier cannot make sense of it: ${String(error)}`];
      }
      if (problems.length > 0) return failureOf('invalid', call, fn, problems);
    }
    return undefined;
  }
}

function changeOf({ journal, rewritesBefore, first, call }: OpenChange): Change | undefined {
  const edited = [...journal.editedGlobals];
  if (!first && edited.length === 0) return undefined;
  return {
    first: first ?? call,
    pass: call.pass,
    edited,
    rewritesBefore,
    rewriteCount: journal.rewrites,
  };
}

function subjectOf(unit: Unit, module: Module): unknown {
  if (unit.kind === 'module') return module;
  if (unit.kind === 'scc') return unit.functions;
  return unit.kind === 'loop' ? unit.loop : unit.fn;
}

function functionOf(unit: Unit): IRFunction | undefined {
  if (unit.kind === 'scc') return unit.functions.find(({ parent }) => parent);
  return unit.kind === 'module' ? undefined : unit.fn;
}

function failureOf(
  kind: Failure['kind'],
  { pass: { name, userCode } }: Call,
  fn: IRFunction | undefined,
  details: readonly string[],
  line?: number,
): Failure {
  const subject = fn?.parent ? new ValueLabels(fn.parent).of(fn) : 'the module';
  const message = `${name} ${VERBS[kind]} ${subject}`;
  if (!userCode) return { kind, message, details };
  const place = line === undefined ? '' : `, at ${userCode.file}:${line}`;
  return { kind, message: message + place, details, isInUserCode: true, line };
}
