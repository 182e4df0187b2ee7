/** Whether sinking pays. Each phi may become a copy on every edge, so phis count squared. */
import type { BasicBlock } from '../../../core/ir/block';
import { counted } from '../../../core/support/words';

/** Sinking the last `rows` instructions of each of `blocks`. */
export interface Plan {
  readonly blocks: readonly BasicBlock[];
  readonly rows: number;
  /** How many more phis the join would have; negative if it would have fewer. */
  readonly extraPhis: number;
  /** Whether a predecessor that might have taken part is left out, which takes a new block. */
  readonly leavesSomeOut: boolean;
}

const NEW_BLOCK_COST = 2;

function instructionsRemoved({ rows, blocks }: Plan): number {
  return rows * (blocks.length - 1);
}

export function gainOf(plan: Plan): number {
  const blockCost = plan.leavesSomeOut ? NEW_BLOCK_COST : 0;
  return instructionsRemoved(plan) - plan.extraPhis ** 2 - blockCost;
}

export function explainLoss(plan: Plan): string {
  const removed = counted(instructionsRemoved(plan), 'instruction');
  const costs = [
    ...(plan.extraPhis > 0 ? [counted(plan.extraPhis, 'new phi')] : []),
    ...(plan.leavesSomeOut ? ['a new block'] : []),
  ];
  if (costs.length > 0) return `it would take ${costs.join(' and ')} to remove ${removed}`;
  return `removing ${removed} does not outweigh the change to its phis`;
}
