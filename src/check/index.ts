/** Does the target refine the source? Testing comes first, because it is quick to say no. */
import type { Pair } from './judge';
import { testRefinement } from './testing';
import type { Verdict } from './verdict';

export function checkRefinement(pair: Pair): Promise<Verdict> {
  return Promise.resolve(testRefinement(pair));
}
