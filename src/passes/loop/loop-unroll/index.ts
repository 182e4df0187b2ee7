/**
 * Unrolling writes out several iterations of a loop one after the other.
 *
 *   for (i = 0; i < 3; i++) f(i);   =>   f(0); f(1); f(2);
 *
 * That is *full* unrolling: the loop is gone, and its counter is a constant in each copy. A longer loop
 * is unrolled *in part*, so that it tests and branches less often. If its trip count is known only at
 * *run time*, a *remainder* loop does the iterations that are left over. *Peeling* takes the first or
 * last iterations out, where only they are different.
 */
import { loopsOf, keepLoops, type Loop } from '../../../core/analysis/loops';
import { withEvolution } from '../../../core/analysis/scalar-evolution';
import { defineLoopPass, definePass } from '../../pass';
import { why } from '../../reason';
import { closeLoops } from '../lcssa';
import { simplifyNest } from '../loop-simplify';
import { FULL_OPTIONS, OPTIONS, type Options, type Site } from './options';
import { peel } from './peel';
import { planFor } from './plan';
import { unroll } from './unroll';

export const loopUnroll = definePass<Options>({
  name: 'loop-unroll',
  summary: 'Write out the iterations of loops, in full or several at a time',
  whenIdle: 'no loop would gain from unrolling or peeling',
  options: OPTIONS,
  run(fn, cx) {
    const forest = loopsOf(fn);
    for (const root of [...forest.roots]) {
      closeLoops([simplifyNest(root, forest, cx)], forest, cx);
    }
    withEvolution(fn, forest, (se) => {
      for (const loop of forest.innermostFirst())
        transform({ loop, forest, se, cx, isFullOnly: false });
    });
    keepLoops(fn, forest);
  },
});

/** Runs early, among the other loop passes, so that what follows can simplify the copies. */
export const loopUnrollFull = defineLoopPass<Options>({
  name: 'loop-unroll-full',
  className: 'LoopFullUnrollPass',
  summary: 'Replace short loops by their iterations, and peel loops',
  whenIdle: 'no loop is short enough to write out, or would gain from peeling',
  options: FULL_OPTIONS,
  run(loop, cx) {
    const { forest } = cx;
    withEvolution(loop.header.fn, forest, (se) => {
      cx.visitNext(transform({ loop, forest, se, cx, isFullOnly: true }));
    });
  },
});

/** Gives the loops that have taken the place of one that is gone. */
function transform(site: Site): Loop[] {
  const { loop, cx } = site;
  const plan = planFor(site);
  if (plan.kind === 'unroll') return unroll(site, plan);
  if (plan.kind === 'peel') peel(site, plan);
  else cx.missed(why`The loop at ${loop.header} was not unrolled: ${plan.because}`);
  return [];
}
