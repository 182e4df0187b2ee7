/**
 * Judges one input. The target may make any choice, and the source then gets to answer it: only a
 * target run that no run of the source allows is a difference.
 */
import type { IRFunction } from '../core/ir/function';
import { Random } from '../core/support/random';
import { counted } from '../core/support/words';
import type { Scenario } from '../interpreter/scenario';
import { scalarsOf } from '../interpreter/values';
import {
  definedOnOneSide,
  haveOtherConstructors,
  redeclarations,
  speaksOfExceptions,
} from './comparable';
import {
  differenceBetween,
  ending,
  hasSplitVolatile,
  isUnfinished,
  isVolatile,
  type Difference,
} from './compare';
import { Run } from './run';
import type { TestResult } from './trials';

export interface Pair {
  readonly source: IRFunction;
  readonly target: IRFunction;
  /**
   * Set if whatever made the target has not looked at the function's callers, as a function pass or
   * a loop pass has not. It must then be right on every input, even if the function is internal.
   */
  readonly ignoresCallers?: boolean;
  /** Shared by the pairs of two modules that stay as they are, so that no caller is tested twice. */
  readonly tested?: Map<IRFunction, TestResult>;
}

export interface Mismatch extends Difference {
  readonly kind: 'different';
  readonly source: Run;
  readonly target: Run;
}

export type Judgement =
  | { readonly kind: 'same'; readonly source: Run; readonly target: Run }
  /** The source has undefined behaviour, so anything would do. */
  | { readonly kind: 'undefined'; readonly reason: string }
  /** The input says nothing either way. */
  | { readonly kind: 'unfinished'; readonly reason: string }
  | Mismatch;

const MAX_SOURCE_RUNS = 600;
const MAX_TARGET_RUNS = 4;
const MAX_HINTS = 8;
/** A target may take this many times as long as its source before it is given up on. */
const SLOWDOWN = 8;
/** What setting up a run is worth, in steps. */
const RUN_COST = 100;

export class Judge {
  /** The steps that all its runs have taken. */
  effort = 0;
  /** Whether the latest input's runs have depended on more than its arguments. */
  hasUsedSurroundings = false;

  constructor(readonly pair: Pair) {}

  judge(given: Scenario, steps: number, targetRuns = MAX_TARGET_RUNS): Judgement {
    const scenario = {
      ...given,
      world: given.world ?? { seed: 0, writes: false },
      hints: undefined,
    };
    this.hasUsedSurroundings = false;
    const source = this.run(this.pair.source, { ...scenario, hasLeeway: true, choices: [] }, steps);
    const refusal = refusalOf(source);
    if (refusal) return refusal;

    const targetSteps = Math.max(steps, SLOWDOWN * source.machine.effort);
    let choices = scenario.choices ?? [];
    for (let round = 0; ; round++) {
      const target = this.run(
        this.pair.target,
        { ...scenario, hasLeeway: false, choices },
        targetSteps,
      );
      const judgement = this.answer(source, target, steps);
      const { choiceCounts } = target.machine;
      if (judgement.kind !== 'same' || choiceCounts.length === 0 || round + 1 === targetRuns)
        return judgement;
      const random = new Random(this.effort);
      choices = choiceCounts.map((count) => (round === 0 ? 1 : random.below(count)));
    }
  }

  /** Looks through the source's choices for a run that allows the target's. */
  private answer(first: Run, target: Run, steps: number): Judgement {
    const difference = differenceBetween(first, target);
    if (!difference) return agreement(first, target);
    const effortLimit = this.effort + SLOWDOWN * steps;
    const scenario = { ...first.machine.scenario, hints: hintsFrom(target) };
    let { doubt } = difference;
    // With hints there are more options, so the count starts again.
    let choices = first.machine.choiceCounts.length > 0 ? ([] as number[] | undefined) : undefined;
    for (let count = 1; choices; count++) {
      if (count === MAX_SOURCE_RUNS || this.effort > effortLimit) {
        const reason = 'the source has too many choices to try';
        if (scenario.world?.mayRunOutOfMemory) return { kind: 'unfinished', reason };
        doubt ??= 'the many choices that the source has';
        break;
      }
      const source = this.run(this.pair.source, { ...scenario, choices }, steps);
      const refusal = refusalOf(source);
      if (refusal) return refusal;
      const other = differenceBetween(source, target);
      if (!other) return agreement(source, target);
      doubt ??= other.doubt;
      choices = nextChoices(source);
    }
    if (isMiscounted(first, target))
      return { kind: 'undefined', reason: 'events are numbered otherwise' };
    const liberty = libertyBehind(difference, first, target);
    if (liberty) return { kind: 'unfinished', reason: liberty };
    doubt ??= this.doubtAboutModules(difference, first, target);
    return { ...difference, kind: 'different', doubt, source: first, target };
  }

  /** What else has changed between the modules, if it has had a part in these runs. */
  private doubtAboutModules({ poison }: Difference, source: Run, target: Run): string | undefined {
    const { pair } = this;
    const isMadeUp = (name: string): boolean =>
      [source, target].some(({ machine }) => machine.outside.madeUp.has(name));
    const lopsided = definedOnOneSide(pair).find(isMadeUp);
    if (lopsided) return `${lopsided}, which only one of the modules defines`;
    const isPromised = target.outcome.kind === 'undefined' || poison !== undefined;
    const redeclared = isPromised && redeclarations(pair).find(isMadeUp);
    if (redeclared) return `the new attributes of ${redeclared}`;
    const hasUnwound = source.outcome.kind === 'exited' && source.outcome.isUnwinding;
    if (hasUnwound && !speaksOfExceptions(pair))
      return 'an exception, in a module that never mentions any';
    const usesGlobals = [...source.touched.keys()].some(({ kind }) => kind === 'global');
    return usesGlobals && haveOtherConstructors(pair) ? 'the global constructors' : undefined;
  }

  private run(fn: IRFunction, scenario: Scenario, steps: number): Run {
    const run = new Run(fn, scenario, steps);
    this.effort += RUN_COST + run.machine.effort;
    this.hasUsedSurroundings ||= run.hasUsedSurroundings;
    return run;
  }
}

function refusalOf({ outcome, machine }: Run): Judgement | undefined {
  if (outcome.kind === 'undefined') return { kind: 'undefined', reason: outcome.message };
  if (machine.contested) return { kind: 'undefined', reason: machine.contested };
  return isUnfinished(outcome) ? { kind: 'unfinished', reason: outcome.message } : undefined;
}

/** The runs agree as far as the target's goes. */
function agreement(source: Run, target: Run): Judgement {
  const { outcome, machine } = target;
  if (!isUnfinished(outcome)) return { kind: 'same', source, target };
  const isRunaway = outcome.kind === 'limit' && 2 * machine.steps > machine.limits.steps;
  if (!isRunaway || source.outcome.kind === 'limit') {
    return { kind: 'unfinished', reason: `in the target, ${outcome.message}` };
  }
  const steps = counted(machine.steps, 'step');
  const reason = `the target is still running after ${steps} where the source ${ending(source)}`;
  return { kind: 'different', reason, doubt: 'the target being slow', source, target };
}

/** A world picks events by number, and a volatile copy that becomes accesses adds to their number. */
function isMiscounted(source: Run, target: Run): boolean {
  const { exitAt, unwindAt, calls } = source.machine.scenario.world ?? {};
  const [ours, theirs] = [source, target].map(
    ({ machine }) => machine.outside.events.filter(isVolatile).length,
  );
  const goesByNumber = exitAt !== undefined || unwindAt !== undefined || calls !== undefined;
  return goesByNumber && ours !== theirs && hasSplitVolatile(source, target);
}

/** LLVM knowingly lets poison that is in memory go further than the Language Reference allows. */
function libertyBehind(
  { poison, wasUndef }: Difference,
  source: Run,
  target: Run,
): string | undefined {
  // A function that is only declared may branch on the poison that it reads, or make its own of it.
  const harm = target.outcome.kind === 'undefined' ? target.outcome.message : poison?.cause;
  const isPassedOn = target.hasSpreadPoison && harm?.endsWith('undef or poison');
  if ((poison?.isSpread || isPassedOn) && source.hasCopiedPoison) {
    return 'the target copies poison as part of an integer, as LLVM does';
  }
  const isLeftInPlace =
    wasUndef && poison?.origin === undefined && poison?.cause.endsWith('holds poison');
  return isLeftInPlace
    ? 'the target leaves poison where the source writes undef, as LLVM does'
    : undefined;
}

/** The numbers that the target lets out, which a `freeze` in the source might have picked. */
function hintsFrom({ outcome, machine }: Run): bigint[] {
  const result = outcome.kind === 'returned' ? (outcome.value ?? []) : [];
  const values = scalarsOf([result, machine.outside.happenings.map(({ args }) => args)]);
  return [...new Set(values.filter((value) => typeof value === 'bigint'))].slice(0, MAX_HINTS);
}

/** Counts through the choices like an odometer whose wheels depend on those before them. */
function nextChoices({ machine: { scenario, choiceCounts } }: Run): number[] | undefined {
  const taken = choiceCounts.map((_, at) => scenario.choices?.[at] ?? 0);
  const last = taken.findLastIndex((choice, at) => choice + 1 < choiceCounts[at]);
  return last < 0 ? undefined : [...taken.slice(0, last), taken[last] + 1];
}
