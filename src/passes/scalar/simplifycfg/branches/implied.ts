/**
 * Decides a branch from the one that led to it.
 *
 *      %a = icmp ult i32 %x, 5 ; br i1 %a, label %in, label %out
 *   in: %b = icmp ult i32 %x, 9 ; br i1 %b, ...                     =>   in: br i1 true, ...
 */
import type { ConditionalBranch } from '../../../../core/analysis/block-shape';
import { guardOf } from '../../../../core/analysis/values/assumptions';
import { impliedCondition } from '../../../../core/analysis/values/implied';
import { FALSE, TRUE } from '../../../../core/ir/constants';
import { setOperand } from '../../../../core/ir/edit';
import { eraseDeadChains } from '../../../../core/transform/dead-code';
import { why } from '../../../reason';
import type { Context } from '../options';

export function foldImpliedCondition(branch: ConditionalBranch, cx: Context): boolean {
  const { condition, block } = branch;
  const guard = guardOf(branch);
  const outcome = guard && impliedCondition(guard.condition, guard.holds, condition);
  if (!guard || outcome === undefined || condition.kind === 'int') return false;
  const reason = why`${condition} is ${String(outcome)} in ${block},
    which runs only when ${guard.condition} is ${String(guard.holds)}`;
  cx.rewrite(reason, () => {
    setOperand(branch, 0, outcome ? TRUE : FALSE);
    eraseDeadChains([condition]);
  });
  return true;
}
