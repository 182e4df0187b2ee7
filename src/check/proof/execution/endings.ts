/** Control that leaves the straight line within one instruction. */
import { and, not } from '../terms/logic';
import { FALSE, TRUE, type Term } from '../terms/term';
import type { Execution } from './execution';
import { Join } from './paths';
import { State } from './state';

/** Does something only where the condition holds, and goes on in either case. */
export function branch(cx: Execution, condition: Term, act: () => void): void {
  const { state } = cx;
  const [taken, skipped] = [and(state.reached, condition), and(state.reached, not(condition))];
  if (taken === FALSE) return;
  if (skipped === FALSE) return act();
  cx.state = state.fork(taken);
  act();
  const states = [cx.state, state.fork(skipped)].filter(({ reached }) => reached !== FALSE);
  cx.state = State.merge(new Join(states.map(({ reached }) => reached)), states);
}

/**
 * The run never gets past this point if the condition holds. That breaks `willreturn` on any call
 * under way: for certain if `isCertain`, and otherwise in the opinion of some.
 */
export function mayNotReturn(cx: Execution, stops: Term, isCertain = true): void {
  for (const { name, promises } of cx.frames) {
    if (!promises.has('willreturn')) continue;
    if (isCertain) cx.undefinedIf(stops);
    else cx.suspect(`${name} may not return`, stops);
  }
  cx.state.reached = stops === TRUE ? FALSE : and(cx.state.reached, not(stops));
}
