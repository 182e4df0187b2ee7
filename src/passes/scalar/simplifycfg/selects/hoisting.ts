/** What the rewrites that replace a branch by selects have in common. */
import type { ConditionalBranch } from '../../../../core/analysis/block-shape';
import type { BasicBlock } from '../../../../core/ir/block';
import { Builder } from '../../../../core/ir/builder';
import { createSelect } from '../../../../core/ir/create';
import type { Instruction, Select } from '../../../../core/ir/instruction';
import type { Value } from '../../../../core/ir/values';
import { copyMetadata } from '../../../../core/transform/merge-metadata';

/** A select in front of `before`, on the branch's condition and with its weights. */
export function selectLike(
  branch: ConditionalBranch,
  [ifTrue, ifFalse]: readonly Value[],
  name: string,
  flags = 0,
  before: Instruction = branch,
): Select {
  const select = new Builder(before).add(
    createSelect(branch.condition, ifTrue, ifFalse, flags),
    name,
  );
  copyMetadata(select, branch, 'prof', 'unpredictable');
  return select;
}

/** Where control enters `join` from, when the condition is true and when it is false. */
export function sourcesOf(branch: ConditionalBranch, join: BasicBlock): BasicBlock[] {
  return branch.successors.map((next) => (next === join ? branch.block : next));
}
