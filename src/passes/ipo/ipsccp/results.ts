/** Once every caller knows the result, the function need not return it. */
import { directCallsOf, mustTailCallIn } from '../../../core/analysis/global-uses';
import { isPending } from '../../../core/analysis/lattice/value';
import { AttributeList } from '../../../core/ir/attributes';
import { isUndefOrPoison, poison } from '../../../core/ir/constants';
import { setDetails, setFunctionAttributes, setOperand } from '../../../core/ir/edit';
import type { IRFunction } from '../../../core/ir/function';
import { is } from '../../../core/ir/instruction';
import type { PassContext } from '../../pass';
import { why } from '../../reason';
import { constantIn, isResultTied } from '../../scalar/sccp/rewrite';
import { fieldsOf, type Solver } from '../../scalar/sccp/solver';
import { allowingPoison } from '../shared/attributes';

export function dropKnownResult(fn: IRFunction, solver: Solver, cx: PassContext<unknown>): void {
  const { result } = fn.functionType;
  if (!constantIn(result, (field) => solver.resultOf(fn, field))) return;
  const isPartial =
    result.kind === 'struct' && fieldsOf(result).some((at) => isPending(solver.resultOf(fn, at)));
  const calls = directCallsOf(fn);
  if (isPartial || calls.some(isResultTied) || mustTailCallIn(fn)) return;
  const exits = fn.blocks
    .map(({ terminator }) => terminator)
    .filter((exit) => is(exit, 'ret') && !isUndefOrPoison(exit.operand(0)));
  if (exits.length === 0) return;
  cx.rewrite(why`${fn} now returns poison: all of its callers know the result already`, () => {
    for (const exit of exits) setOperand(exit, 0, poison(result));
    setFunctionAttributes(fn, withoutPromises(fn.attributes));
    for (const call of calls) {
      setDetails(call, { attributes: withoutPromises(call.details.attributes) });
    }
  });
}

function withoutPromises({ fn, result, parameters }: AttributeList): AttributeList {
  const plain = parameters.map((set) => set.without('returned'));
  return new AttributeList(fn, allowingPoison(result), plain);
}
