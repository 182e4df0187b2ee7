/**
 * Simplifies induction variables, by what scalar evolution knows of them.
 *
 *   for (int i = 0; i < n; i++) s += a[i];   =>   for (long i = 0; i != (long)n; i++) s += a[i];
 *   for (i = 0; i < n; i++) t += 3; use(t)   =>   …; use(3 * n)
 *
 * The second loop then computes nothing that is used, and `loop-deletion` can remove it.
 */
import { withEvolution } from '../../../core/analysis/scalar-evolution';
import { Expander } from '../../../core/transform/expander';
import { defineLoopPass } from '../../pass';
import { why } from '../../reason';
import { mergeCongruentCounters } from './congruent';
import { canonicalizeExitTests } from './exits/canonical';
import { foldExits } from './exits/fold';
import { predicateExits } from './exits/predicate';
import { replaceExitTests } from './exits/replace-test';
import { replaceExitValues, useFirstValuesAtExits } from './exit-values';
import { makeCountersIntegers } from './floats';
import { sinkUnusedInvariants } from './sink';
import { eraseDeadCounters, sweep, type Site } from './site';
import { simplifyUsers } from './users';
import { widen } from './widen';

interface Options {
  readonly widens: boolean;
  readonly keepsTests: boolean;
  readonly predicatesExits: boolean;
}

export const indvars = defineLoopPass<Options>({
  name: 'indvars',
  className: 'IndVarSimplifyPass',
  summary: 'Simplify induction variables, and compute the values that they end with',
  whenIdle: 'no induction variable has a simpler form',
  options: {
    widens: {
      default: true,
      parameter: 'widen',
      printed: 'never',
      flag: 'indvars-widen-indvars',
      summary: 'Make a counter as wide as its users need it',
    },
    keepsTests: {
      default: false,
      flag: 'disable-lftr',
      summary: 'Do not rewrite exit tests as a comparison for equality',
    },
    predicatesExits: {
      default: true,
      flag: 'indvars-predicate-loops',
      summary: 'Decide before a loop that only reads which of its exits is taken',
    },
  },
  run(loop, cx) {
    const { header, preheader, latch } = loop;
    if (!preheader || !latch || !loop.hasDedicatedExits) {
      cx.missed(
        why`The loop at ${header} was skipped: it lacks a preheader, a single latch or exits of its own`,
      );
      return;
    }
    withEvolution(header.fn, cx.forest, (se) => {
      const expander = new Expander(se, { name: 'indvars', hasOwnPhis: true });
      const site: Site = { se, cx, loop, preheader, latch, expander, unneeded: [] };
      makeCountersIntegers(site);
      simplifyAndWiden(site, cx.options.widens);
      replaceExitValues(site);
      mergeCongruentCounters(site);
      canonicalizeExitTests(site);
      foldExits(site);
      if (cx.options.predicatesExits) predicateExits(site);
      if (!cx.options.keepsTests) replaceExitTests(site);
      sweep(site);
      sinkUnusedInvariants(site);
      useFirstValuesAtExits(site);
      eraseDeadCounters(site);
    });
  },
});

/** A widened counter may have simpler users in its turn. */
function simplifyAndWiden(site: Site, widens: boolean): void {
  for (let phis = site.loop.header.phis; phis.length > 0;) {
    const wishes = phis.toReversed().flatMap((phi) => simplifyUsers(site, phi) ?? []);
    phis = widens ? wishes.toReversed().flatMap((wish) => widen(site, wish) ?? []) : [];
  }
}
