/** Does the target refine the source? Testing comes first, because it is quick to say no. */
import { obstacleTo } from './comparable';
import type { Pair } from './judge';
import { prove } from './proof';
import type { ProofLimits } from './proof/limits';
import type { Solver } from './solver';
import { NEVER_DEFINED, testRefinement } from './testing';
import type { Verdict } from './verdict';

/** Without a solver, the best that it can say is `tested`. */
export async function checkRefinement(
  pair: Pair,
  solve: Solver | undefined,
  limits?: ProofLimits,
): Promise<Verdict> {
  const tested = testRefinement(pair);
  if (!solve || tested.kind === 'counterexample' || obstacleTo(pair)) return tested;
  const attempt = await prove(pair, solve, limits);
  if (attempt.kind === 'unknown') {
    return {
      ...attempt,
      ...tested,
      detail: `${tested.detail}; no proof, because ${attempt.detail}`,
    };
  }
  // A proof is empty if the source is never defined, and its reader should hear of that.
  const isEmpty = attempt.kind === 'proved' && tested.detail.startsWith(NEVER_DEFINED);
  return isEmpty ? { ...attempt, detail: `${attempt.detail}, but ${tested.detail}` } : attempt;
}
