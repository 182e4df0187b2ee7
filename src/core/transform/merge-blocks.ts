/** Joining a block to the only one that leads to it. */
import type { BasicBlock } from '../ir/block';
import { erase, eraseBlock, moveWithRecords, replaceAllUses, takeName } from '../ir/edit';
import { foldSingleEntryPhis } from './phis';

/** The block that this one can be appended to: its only predecessor, which goes nowhere else. */
export function mergeablePredecessor(block: BasicBlock): BasicBlock | undefined {
  const predecessor = block.uniquePredecessor;
  if (!predecessor || predecessor === block || block.hasAddressTaken) return undefined;
  const isPlainJump = ['br', 'switch', 'indirectbr'].includes(predecessor.terminator.opcode);
  if (!isPlainJump || predecessor.uniqueSuccessor !== block) return undefined;
  return block.phis.some((phi) => phi.operands.includes(phi)) ? undefined : predecessor;
}

/** Appends the block to its {@link mergeablePredecessor}, and erases it. */
export function mergeIntoPredecessor(block: BasicBlock, predecessor: BasicBlock): void {
  foldSingleEntryPhis(block);
  erase(predecessor.terminator);
  replaceAllUses(block, predecessor);
  moveWithRecords(block.instructions, predecessor);
  if (predecessor.name === '') takeName(predecessor, block);
  eraseBlock(block);
}
