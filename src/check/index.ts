/**
 * Does the target refine the source? A little testing comes first, because it is quick to say no.
 * Then a proof is tried, and what that leaves open is tested at length.
 */
import { obstacleTo } from './comparable';
import type { Pair } from './judge';
import { prove } from './proof';
import { USUAL_LIMITS, type ProofLimits } from './proof/limits';
import type { Solver } from './solver';
import { dependsOnCallers, QUICK, testRefinement, THOROUGH } from './testing';
import { NEVER_DEFINED } from './trials';
import { exampleIn, type Verdict } from './verdict';
import { checkByVscale } from './vscale';

/** Of the budget. Once runs have differed, as they do under `reassoc`, a proof is unlikely. */
const SHARE_WHERE_RUNS_DIFFER = 0.2;
/** Where the short runs are proved, only the longer ones are left to test. */
const PAST_THE_BOUND = { ...THOROUGH, steps: THOROUGH.steps / 2 };

/** Without a solver, the best that it can say is `tested`. */
export async function checkRefinement(
  pair: Pair,
  solve: Solver | undefined,
  limits = USUAL_LIMITS,
): Promise<Verdict> {
  const check = (fixed: Pair): Promise<Verdict> => checkFixed(fixed, solve, limits);
  return (await checkByVscale(pair, check)) ?? check(pair);
}

async function checkFixed(
  pair: Pair,
  solve: Solver | undefined,
  limits: ProofLimits,
): Promise<Verdict> {
  if (!solve || obstacleTo(pair)) return testRefinement(pair);
  const first = testRefinement(pair, QUICK);
  if (first.kind === 'counterexample') return first;
  const share = exampleIn(first) ? SHARE_WHERE_RUNS_DIFFER : 1;
  const attempt = await prove(pair, solve, { ...limits, budget: share * limits.budget });
  if (attempt.kind === 'proved') {
    // A proof is empty if the source is never defined, and its reader should hear of that.
    const tested = first.detail.startsWith(NEVER_DEFINED) ? testRefinement(pair) : first;
    const isEmpty = tested.detail.startsWith(NEVER_DEFINED);
    return isEmpty ? { ...attempt, detail: `${attempt.detail}, but ${tested.detail}` } : attempt;
  }
  if (attempt.kind === 'counterexample' && !dependsOnCallers(pair)) return attempt;
  const tested = testRefinement(pair, attempt.kind === 'bounded' ? PAST_THE_BOUND : THOROUGH);
  if (tested.kind === 'counterexample') return tested;
  if (attempt.kind === 'counterexample') {
    const detail = `${tested.detail}; no proof, because it may rely on what its callers pass`;
    return { ...tested, detail };
  }
  if (attempt.kind !== 'bounded') {
    return {
      ...attempt,
      ...tested,
      detail: `${tested.detail}; no proof, because ${attempt.detail}`,
    };
  }
  // Runs that differ beyond the bound must not be hidden behind it.
  const hasDiffered = tested.kind === 'unknown' && tested.example;
  return hasDiffered
    ? { ...attempt, detail: `${attempt.detail}; but ${tested.detail}`, example: tested.example }
    : attempt;
}
