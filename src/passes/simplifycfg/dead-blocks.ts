/** Removes blocks that can never run. */
import type { BasicBlock } from '../../core/ir/block';
import type { IRFunction } from '../../core/ir/function';
import { eraseDeadBlocks } from '../../core/transform/blocks';
import type { PassContext } from '../pass';
import { why } from '../reason';
import { foldConstantBranch } from './constant-branches';
import type { Options } from './options';

/** Walks from the entry, folding constant branches on the way, and erases what it never met. */
export function removeUnreachableBlocks(fn: IRFunction, cx: PassContext<Options>): boolean {
  const { version } = fn;
  const reached = new Set([fn.entry]);
  const stack = [fn.entry];
  for (let block = stack.pop(); block; block = stack.pop()) {
    foldConstantBranch(block, cx);
    for (const successor of block.successors) {
      if (!reached.has(successor)) stack.push(successor);
      reached.add(successor);
    }
  }
  const dead = fn.blocks.filter((block) => !reached.has(block));
  if (dead.length > 0) {
    cx.rewrite(why`Removed ${dead}: no path from the entry leads there`, () =>
      eraseDeadBlocks(dead),
    );
  }
  return fn.version !== version;
}

export function removeIfDead(block: BasicBlock, cx: PassContext<Options>): boolean {
  const isDead = block.hasPredecessors ? block.singlePredecessor === block : !block.isEntry;
  if (!isDead) return false;
  cx.rewrite(why`Removed ${block}: no other block branches to it`, () => eraseDeadBlocks([block]));
  return true;
}
