/** Joins a block to its only predecessor, so that the ways into that become ways into the block. */
import { jumpTarget, shortBodyOf } from '../../../core/analysis/block-shape';
import type { BasicBlock } from '../../../core/ir/block';
import { destroyConstant } from '../../../core/ir/constants';
import {
  erase,
  eraseBlock,
  moveBlock,
  moveWithRecords,
  replaceAllUses,
  addDebugRecords,
  takeDebugRecords,
} from '../../../core/ir/edit';
import { alwaysContinues } from '../../../core/ir/effects';
import { present } from '../../../core/support/invariant';
import { foldSingleEntryPhis } from '../../../core/transform/phis';
import { why } from '../../reason';
import type { Context } from './context';

function absorbable(block: BasicBlock, cx: Context): BasicBlock | undefined {
  const above = block.singlePredecessor;
  if (!above || above === block || cx.unreachable.has(above) || block.address?.hasUses)
    return undefined;
  const isPlain = ['br', 'switch', 'indirectbr'].includes(above.terminator.opcode);
  return isPlain && above.singleSuccessor ? above : undefined;
}

export function absorbPredecessor(block: BasicBlock, cx: Context): boolean {
  const above = absorbable(block, cx);
  if (!above) return false;
  // Handing long code down a chain one link at a time would move it again and again.
  const chain = new Set([block]);
  for (const link of shortBodyOf(above) ? [] : chain) {
    const next = jumpTarget(link);
    if (next && absorbable(next, cx) && next !== above) chain.add(next);
  }
  const last = present([...chain].at(-1), 'the end of a chain');
  for (let links = chain.size; links > 0; links--) {
    absorb(last, present(absorbable(last, cx), 'the link above'), cx);
  }
  return true;
}

function absorb(block: BasicBlock, above: BasicBlock, cx: Context): void {
  if (cx.loopHeaders.delete(above)) cx.loopHeaders.add(block);
  cx.rewrite(why`Merged ${above} into ${block}: neither ever runs without the other`, () => {
    foldSingleEntryPhis(block);
    if (block.address) destroyConstant(block.address);
    const { terminator, instructions } = above;
    const first = block.firstNonPhi;
    addDebugRecords(first, takeDebugRecords(terminator), 'first');
    erase(terminator);
    replaceAllUses(above, block);
    moveWithRecords(instructions.slice(0, -1), { above: first });
    if (above.isEntry) moveBlock(block, above);
    eraseBlock(above);
  });
  // What held in the lower half, such as an assumption, holds in the upper only if that runs through.
  const runsThrough =
    shortBodyOf(block)?.every(alwaysContinues) && alwaysContinues(block.terminator);
  if (!runsThrough) cx.values.forget(block);
}
