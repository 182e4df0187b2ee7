/** The parameters and flags of unrolling, and the limits that they come to for one loop. */
import type { Loop, LoopForest } from '../../../core/analysis/loops';
import type { ScalarEvolution } from '../../../core/analysis/scalar-evolution';
import { unrollPreferences } from '../../../core/facts/target/unrolling';
import type { Instruction } from '../../../core/ir/instruction';
import { CHEAP_EXPANSION_BUDGET } from '../../../core/transform/expander/cost';
import { LEVELS, type PassContext, type PassOption } from '../../pass';

const UNLIMITED = 2 ** 32 - 1;
const IN_PRESETS = Object.fromEntries(LEVELS.map((level) => [level, true]));

function flag(name: string, usual: number, summary: string): PassOption<number>;
function flag(name: string, usual: boolean, summary: string): PassOption<boolean>;
function flag(name: string, usual: number | boolean, summary: string): PassOption {
  return { default: usual, flag: name, summary };
}

/** Unless it is given, the target decides. */
function choice(
  parameter: string,
  usual: boolean,
  summary: string,
  name?: string,
): PassOption<boolean> {
  return {
    default: usual,
    parameter,
    parameterWins: true,
    printed: 'if given',
    summary,
    ...(name && { flag: name }),
  };
}

// prettier-ignore
export const OPTIONS = {
  partial: choice('partial', false, 'Unroll in part where the trip count is known', 'unroll-allow-partial'),
  peeling: choice('peeling', true, 'Peel iterations off a loop', 'unroll-allow-peeling'),
  runtime: choice('runtime', false, 'Unroll in part where the run decides the trip count', 'unroll-runtime'),
  upperBound: choice('upperbound', false, 'Unroll in full where only a bound of the trip count is known'),
  profilePeeling: choice('profile-peeling', true, 'Peel as many iterations as a profile expects'),
  maxFullCount: {
    ...flag('unroll-full-max-count', UNLIMITED, 'The most iterations to write out in full'),
    parameter: 'full-unroll-max', parameterWins: true, printed: 'if given',
  } as PassOption<number>,
  level: { default: 2, parameter: 'O', isJoined: true, summary: 'With O3 the threshold is 300' } as PassOption<number>,
  isInPreset: { default: false, byLevel: IN_PRESETS, summary: 'Whether a level has asked for the pass' } as PassOption<boolean>,
  isDisabled: flag('disable-loop-unrolling', false, 'In the levels, unroll only where a pragma asks for it'),
  threshold: flag('unroll-threshold', 150, 'A fully unrolled loop must be smaller than this'),
  sizeThreshold: flag('unroll-optsize-threshold', 0, 'The same, in a function that is optimized for size'),
  partialThreshold: flag('unroll-partial-threshold', 150, 'The largest size of a loop that is unrolled in part'),
  pragmaThreshold: flag('pragma-unroll-threshold', 16384, 'The threshold for a loop with a pragma'),
  maxBoost: flag('unroll-max-percent-threshold-boost', 400, 'The percentage to which savings may raise the threshold'),
  maxSimulated: flag('unroll-max-iteration-count-to-analyze', 10, 'The most iterations to simulate in search of savings'),
  maxUpperBound: flag('unroll-max-upperbound', 8, 'The largest bound of a trip count to unroll by'),
  count: flag('unroll-count', 0, 'Unroll every loop this many times'),
  maxCount: flag('unroll-max-count', UNLIMITED, 'The most copies in a loop that is unrolled in part'),
  allowsRemainder: flag('unroll-allow-remainder', true, 'Allow a count that does not divide the trip count'),
  unrollsRemainder: flag('unroll-remainder', false, 'Unroll the remainder loop too'),
  epilogue: flag('unroll-runtime-epilog', false, 'Put the remainder after the loop, not before it'),
  manyExits: flag('unroll-runtime-multi-exit', false, 'Give a remainder to a loop with several exits'),
  peelCount: flag('unroll-peel-count', 0, 'Peel this many iterations off every loop'),
  forcedPeelCount: flag('unroll-force-peel-count', 0, 'The same, for loops that are not unrolled in full'),
  maxPeelCount: flag('unroll-peel-max-count', 7, 'The most iterations to peel'),
  peelsNests: flag('unroll-allow-loop-nests-peeling', false, 'Peel loops that have loops in them'),
};

export type Options = { readonly [Key in keyof typeof OPTIONS]: (typeof OPTIONS)[Key]['default'] };

/** `loop-unroll-full` has no parameters, and some things it never does. */
export const FULL_OPTIONS: typeof OPTIONS = {
  ...OPTIONS,
  partial: { default: false, summary: OPTIONS.partial.summary },
  peeling: { default: true, summary: OPTIONS.peeling.summary },
  runtime: { default: false, summary: OPTIONS.runtime.summary },
  upperBound: { default: false, summary: OPTIONS.upperBound.summary },
  profilePeeling: { default: false, summary: OPTIONS.profilePeeling.summary },
  maxFullCount: flag('unroll-full-max-count', UNLIMITED, OPTIONS.maxFullCount.summary),
  level: { default: 2, byLevel: { O3: 3 }, summary: OPTIONS.level.summary },
};

export type Context = PassContext<Options>;

/** The loop that is being worked on. */
export interface Site {
  readonly loop: Loop;
  readonly forest: LoopForest;

  readonly se: ScalarEvolution;
  readonly cx: Context;
  readonly isFullOnly: boolean;
}

export interface Limits extends Options {
  /** The first count to try where the trip count is not known. */
  readonly runtimeCount: number;
  /** What it may cost to compute the trip count before the loop. */
  readonly countBudget: number;
}

const O3_THRESHOLD = 300;

/** What the user has given wins over the function's wish to be small, and that over the target. */
export function limitsFor(
  site: Site,
  body: readonly Instruction[],
  wishes: Partial<Limits>,
): Limits {
  const { loop, cx, isFullOnly } = site;
  const { options } = cx;
  const target = unrollPreferences(loop.header.fn, body, loop.parent !== undefined);
  const { isPartial, usesUpperBound, partialThreshold, runtimeCount, unrollsRemainder } = target;
  const { sizeThreshold } = options;
  const given = [...(cx.given ?? [])].map((key) => [key, options[key as keyof Options]] as const);
  return {
    ...options,
    ...{ partialThreshold, runtimeCount, unrollsRemainder, countBudget: CHEAP_EXPANSION_BUDGET },
    ...(!isFullOnly && {
      partial: isPartial,
      runtime: isPartial,
      upperBound: usesUpperBound,
      ...wishes,
    }),
    ...(options.level > 2 && { threshold: O3_THRESHOLD }),
    ...(loop.header.fn.prefersSmallCode && {
      threshold: sizeThreshold,
      partialThreshold: sizeThreshold,
      maxBoost: 100,
    }),
    ...Object.fromEntries(given),
  };
}
