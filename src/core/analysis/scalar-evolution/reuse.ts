/** Whether an instruction that has an expression may stand for it. It may be poison more often. */
import { Flag } from '../../ir/flags';
import type { Instruction } from '../../ir/instruction';
import type { Value } from '../../ir/values';
import {
  canCreatePoison,
  hasPoisonAnnotations,
  isNeverPoison,
  poisonIsUndefinedBehaviour,
} from '../poison';
import { leavesOf, type Expression } from './expressions';

const MAX_REUSED_TREE_SIZE = 16;

/** What must be weakened for `earlier` to be poison no more often than the expression itself. */
export function annotatedOperands(
  earlier: Instruction,
  expression: Expression,
): Instruction[] | undefined {
  // The program already relies on it not being poison.
  if (poisonIsUndefinedBehaviour(earlier)) return [];
  const leaves = leavesOf(expression);
  const weakened: Instruction[] = [];
  const tree = new Set<Value>([earlier]);
  for (const value of tree) {
    if (tree.size > MAX_REUSED_TREE_SIZE) return undefined;
    if (leaves.has(value) || isNeverPoison(value)) continue;
    // Without its flag, a disjoint `or` is no longer the sum that it was taken for.
    if (value.kind !== 'instruction' || value.has(Flag.disjoint) || canCreatePoison(value)) {
      return undefined;
    }
    if (hasPoisonAnnotations(value)) weakened.push(value);
    for (const operand of value.operands) tree.add(operand);
  }
  return weakened;
}
