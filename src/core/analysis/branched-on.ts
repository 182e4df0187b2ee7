/** To branch on undef or poison is undefined behaviour, so past a branch its condition is neither. */
import { is, type Instruction } from '../ir/instruction';
import { isInstruction, type Value } from '../ir/values';
import { dominatorTree } from './dominators';
import { isNeverPoison, isNeverUndefOrPoison, propagatesPoison } from './poison';
import type { Use } from '../ir/use';

/** Whether the value is not poison, or not even undef, whenever `at` runs. */
export function isWellDefinedAt(
  value: Value,
  at: Instruction,
  excluded: 'poison' | 'undef or poison',
): boolean {
  if (excluded === 'poison' ? isNeverPoison(value) : isNeverUndefOrPoison(value)) return true;
  const tree = dominatorTree(at.fn);
  const isTestAbove = ({ user, index }: Use): boolean => {
    if (!is(user, 'br') && !is(user, 'switch')) return false;
    return index === 0 && user.block !== at.block && tree.dominates(user.block, at.block);
  };
  const spreadsToTest = ({ user, index }: Use): boolean =>
    isInstruction(user) && propagatesPoison(user, index) && user.uses.some(isTestAbove);
  const uses = value.uses.filter(
    ({ user }) => isInstruction(user) && user.parent?.parent === at.fn,
  );
  if (!tree.isReachable(at.block)) return false;
  return uses.some((use) => isTestAbove(use) || (excluded === 'poison' && spreadsToTest(use)));
}
