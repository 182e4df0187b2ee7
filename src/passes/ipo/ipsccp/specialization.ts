/**
 * LLVM may also copy a large function for the calls that pass it certain constants. irlab does not,
 * and says where the result may differ for that.
 */
import { directCallsOf } from '../../../core/analysis/global-uses';
import { constantOf } from '../../../core/analysis/lattice/value';
import { costOf } from '../../../core/facts/target/costs';
import type { Argument, IRFunction } from '../../../core/ir/function';
import type { PassContext } from '../../pass';
import { why } from '../../reason';
import type { Solver } from '../../scalar/sccp/solver';

/** A smaller function is left to the inliner. */
const MIN_SIZE = 500;

export function noteSpecializations(
  functions: Iterable<IRFunction>,
  solver: Solver,
  cx: PassContext<unknown>,
): void {
  for (const fn of functions) {
    if (fn.prefersSmallCode || fn.attributes.fn.has('alwaysinline')) continue;
    if (fn.instructions.reduce((size, inst) => size + costOf(inst, 'code-size'), 0) < MIN_SIZE)
      continue;
    const parameters = fn.args.filter((parameter) => isSometimesConstant(parameter, solver));
    if (parameters.length === 0) continue;
    cx.note(why`opt may make copies of ${fn} for the constants that some calls pass as
      ${parameters}. irlab does not specialize functions`);
  }
}

function isSometimesConstant(parameter: Argument, solver: Solver): boolean {
  const { fn, index, type } = parameter;
  if (!parameter.hasUses || constantOf(solver.stateOf(parameter), type)) return false;
  return directCallsOf(fn).some(
    (call) =>
      solver.canRun(call.block) && constantOf(solver.stateAt(call.operandUses[index]), type),
  );
}
