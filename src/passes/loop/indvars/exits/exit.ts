/** The branches that leave a loop. */
import { isConditional, type ConditionalBranch } from '../../../../core/analysis/block-shape';
import { integerOfType } from '../../../../core/ir/constants';
import { setOperand } from '../../../../core/ir/edit';
import { I1 } from '../../../../core/ir/types';
import type { Value } from '../../../../core/ir/values';
import type { Site } from '../site';

/** Those that are not in an inner loop, which they would leave as well. */
export function ownExits({ se, loop }: Site): ConditionalBranch[] {
  const blocks = loop.exitingBlocks.filter((block) => se.forest.loopOf(block) === loop);
  return blocks.map(({ terminator }) => terminator).filter(isConditional);
}

export function leavesIfTrue({ loop }: Site, branch: ConditionalBranch): boolean {
  return !loop.has(branch.successors[0]);
}

export function setCondition(site: Site, branch: ConditionalBranch, condition: Value): void {
  site.unneeded.push(branch.condition);
  setOperand(branch, 0, condition);
}

/** The condition with which the branch is sure to leave, or sure to stay. */
export function conditionThat(
  site: Site,
  branch: ConditionalBranch,
  does: 'leaves' | 'stays',
): Value {
  return integerOfType(I1, (does === 'leaves') === leavesIfTrue(site, branch));
}
