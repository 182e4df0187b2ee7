/**
 * Judges one input. The target may make any choice, and the source then gets to answer it: only a
 * target run that no run of the source allows is a difference.
 */
import type { IRFunction } from '../core/ir/function';
import { Random } from '../core/support/random';
import type { Scenario } from '../interpreter/scenario';
import { differenceBetween, type Difference } from './compare';
import { Run } from './run';

export interface Pair {
  readonly source: IRFunction;
  readonly target: IRFunction;
}

export interface Mismatch extends Difference {
  readonly kind: 'different';
  readonly source: Run;
  readonly target: Run;
}

type Judgement =
  | { readonly kind: 'same' }
  /** The source has undefined behaviour, so anything would do. */
  | { readonly kind: 'undefined'; readonly reason: string }
  | { readonly kind: 'unfinished'; readonly reason: string }
  | Mismatch;

const MAX_SOURCE_RUNS = 300;
const MAX_TARGET_RUNS = 4;
/** A target may take this many times as long as its source before it is given up on. */
const SLOWDOWN = 8;
/** What setting up a run is worth, in steps. */
const RUN_COST = 100;

export class Judge {
  /** The steps that all its runs have taken. */
  effort = 0;

  constructor(readonly pair: Pair) {}

  judge(scenario: Scenario, steps: number, targetRuns = MAX_TARGET_RUNS): Judgement {
    const source = this.run(this.pair.source, scenario, [], steps);
    const refusal = refusalOf(source);
    if (refusal) return refusal;

    const targetSteps = Math.max(steps, SLOWDOWN * source.machine.effort);
    let choices = scenario.choices ?? [];
    for (let round = 0; round < targetRuns; round++) {
      const target = this.run(this.pair.target, scenario, choices, targetSteps);
      const { outcome, machine } = target;
      if (outcome.kind === 'unsupported' || outcome.kind === 'limit') {
        return { kind: 'unfinished', reason: `in the target, ${outcome.message}` };
      }
      const judgement = this.answer(source, target, steps);
      if (judgement.kind !== 'same' || machine.choiceCounts.length === 0) return judgement;
      const random = new Random(this.effort);
      choices = machine.choiceCounts.map((count) => (round === 0 ? 1 : random.below(count)));
    }
    return { kind: 'same' };
  }

  /** Looks through the source's choices for a run that allows the target's. */
  private answer(first: Run, target: Run, steps: number): Judgement {
    const difference = differenceBetween(first, target);
    if (!difference) return { kind: 'same' };
    const effortLimit = this.effort + SLOWDOWN * steps;
    let doubt = difference.doubt ?? doubtAbout(first, target);
    let choices = nextChoices(first);
    for (let count = 1; choices; count++) {
      if (count === MAX_SOURCE_RUNS || this.effort > effortLimit) {
        doubt ??= 'the many choices that the source has';
        break;
      }
      const source = this.run(this.pair.source, first.machine.scenario, choices, steps);
      const refusal = refusalOf(source);
      if (refusal) return refusal;
      const other = differenceBetween(source, target);
      if (!other) return { kind: 'same' };
      doubt ??= other.doubt ?? doubtAbout(source, target);
      choices = nextChoices(source);
    }
    return { kind: 'different', reason: difference.reason, doubt, source: first, target };
  }

  private run(fn: IRFunction, scenario: Scenario, choices: readonly number[], steps: number): Run {
    const run = new Run(fn, { ...scenario, choices }, steps);
    this.effort += RUN_COST + run.machine.effort;
    return run;
  }
}

function refusalOf({ outcome }: Run): Judgement | undefined {
  if (outcome.kind === 'returned' || outcome.kind === 'exited') return undefined;
  return {
    kind: outcome.kind === 'undefined' ? 'undefined' : 'unfinished',
    reason: outcome.message,
  };
}

function doubtAbout(source: Run, target: Run): string | undefined {
  const guessed = source.machine.outside.guessedFunction ?? target.machine.outside.guessedFunction;
  return source.machine.approximation ?? (guessed && `what LLVM knows of ${guessed}`);
}

/** Counts through the choices like an odometer whose wheels depend on those before them. */
function nextChoices({ machine: { scenario, choiceCounts } }: Run): number[] | undefined {
  const taken = choiceCounts.map((_, at) => scenario.choices?.[at] ?? 0);
  const last = taken.findLastIndex((choice, at) => choice + 1 < choiceCounts[at]);
  return last < 0 ? undefined : [...taken.slice(0, last), taken[last] + 1];
}
