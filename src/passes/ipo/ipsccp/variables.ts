/** A variable that only ever holds one value has lost its loads, and needs no stores. */
import { erase, eraseGlobal } from '../../../core/ir/edit';
import type { GlobalVariable } from '../../../core/ir/globals';
import { isInstruction } from '../../../core/ir/values';
import type { PassContext } from '../../pass';
import { why } from '../../reason';
import { constantIn } from '../../scalar/sccp/rewrite';
import type { Solver } from '../../scalar/sccp/solver';
import { describeAsConstant } from '../shared/variable-debug-info';

export function removeIfUnchanging(
  variable: GlobalVariable,
  solver: Solver,
  cx: PassContext<unknown>,
): void {
  const constant = constantIn(variable.valueType, () => solver.contentsOf(variable));
  if (!constant) return;
  cx.rewrite(why`Removed ${variable}, and any stores to it: it only ever holds ${constant}`, () => {
    for (const store of variable.users.filter(isInstruction)) erase(store);
    describeAsConstant(variable);
    eraseGlobal(variable);
  });
}
