/**
 * Interprocedural sparse conditional constant propagation: `sccp` on the whole module at once.
 *
 *   define internal i32 @scale(i32 %by) {        define internal i32 @scale(i32 %by) {
 *     %r = mul i32 %by, 10
 *     ret i32 %r                            =>     ret i32 poison
 *   }                                            }
 *   %x = call i32 @scale(i32 3)                  %x = call i32 @scale(i32 3)
 *   ret i32 %x                                   ret i32 30
 *
 * Lattice values flow from arguments to parameters, from a `ret` to the calls, and from stores to
 * loads of a variable. Signatures stay as they are: `deadargelim` narrows them afterwards.
 */
import { areAllAccessesKnown, areAllCallersKnown } from '../../../core/analysis/global-uses';
import type { GlobalVariable } from '../../../core/ir/globals';
import { isAggregate } from '../../../core/ir/types';
import { defineModulePass, type PassContext } from '../../pass';
import { describeParameter, describeResult } from '../../shared/describe-result';
import { applyFindings } from '../../scalar/sccp/rewrite';
import { Solver } from '../../scalar/sccp/solver';
import { explainUnknownCallers, replaceParameters } from './parameters';
import { dropKnownResult } from './results';
import { noteSpecializations } from './specialization';
import { removeIfUnchanging } from './variables';

export const ipsccp = defineModulePass({
  name: 'ipsccp',
  summary: 'Propagate constants and ranges through calls and variables',
  whenIdle: 'no value is a constant, even with what the callers pass and the callees return',
  options: {
    specializes: {
      default: true,
      byLevel: { Os: false, Oz: false },
      summary: 'Say where opt may copy a function for constant arguments',
      parameter: 'func-spec',
      printed: 'never',
    },
  },
  run(module, cx: PassContext<{ specializes: boolean }>) {
    const functions = module.definitions;
    const calledOnlyHere = new Set(functions.filter(areAllCallersKnown));
    const variables = new Set([...module.variables].filter(canBeFollowed));
    const solver = new Solver({ functions, calledOnlyHere, variables });
    if (cx.options.specializes) noteSpecializations(calledOnlyHere, solver, cx);

    for (const fn of functions) {
      if (!calledOnlyHere.has(fn)) explainUnknownCallers(fn, cx);
      if (solver.canRun(fn.entry)) replaceParameters(fn, solver, cx);
      applyFindings(fn, solver, cx);
    }
    for (const fn of functions) describeResult(fn, solver.resultOf(fn), cx);
    for (const fn of calledOnlyHere) {
      for (const argument of fn.args) describeParameter(argument, solver.stateOf(argument), cx);
      dropKnownResult(fn, solver, cx);
    }
    for (const variable of variables) removeIfUnchanging(variable, solver, cx);
  },
});

function canBeFollowed(variable: GlobalVariable): boolean {
  return !isAggregate(variable.valueType) && areAllAccessesKnown(variable);
}
