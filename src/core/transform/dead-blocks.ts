/** Deleting code that can never run, with the phis after it kept right. */
import type { BasicBlock } from '../ir/block';
import { Builder } from '../ir/builder';
import { poison } from '../ir/constants';
import { createUnreachable } from '../ir/create';
import { dropOperands, erase, eraseBlock, eraseDebugRecords, replaceAllUses } from '../ir/edit';
import type { Instruction } from '../ir/instruction';
import { removeEdges } from './phis';
import { instructionsFrom } from './split-blocks';

/** Erases instructions whose results no code that can run will use. */
export function eraseUnreached(instructions: readonly Instruction[]): void {
  for (const inst of instructions) dropOperands(inst);
  for (const inst of instructions) {
    if (inst.hasUses) replaceAllUses(inst, poison(inst.type));
    eraseDebugRecords(inst);
    erase(inst);
  }
}

/** Erases blocks that only each other can reach. */
export function eraseDeadBlocks(blocks: readonly BasicBlock[], keepPhis = false): void {
  for (const block of blocks) {
    removeEdges(block, block.successors, keepPhis);
    eraseUnreached(block.instructions);
  }
  for (const block of blocks) eraseBlock(block);
}

/** Replaces `first` and all below it by `unreachable`. */
export function cutOffAt(first: Instruction, keepPhis = false): void {
  const { block } = first;
  removeEdges(block, block.successors, keepPhis);
  new Builder(first).add(createUnreachable());
  eraseUnreached(instructionsFrom(first));
}
