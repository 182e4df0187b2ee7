/**
 * Joins two blocks that always run one after the other.
 *
 *   a: %x = add i32 %n, 1
 *      br label %b             =>   a: %x = add i32 %n, 1
 *   b: ret i32 %x                      ret i32 %x
 */
import type { BasicBlock } from '../../core/ir/block';
import { mergeablePredecessor, mergeIntoPredecessor } from '../../core/transform/blocks';
import { why } from '../reason';
import type { Context } from './options';

export function mergeWithPredecessor(block: BasicBlock, cx: Context): boolean {
  const predecessor = mergeablePredecessor(block);
  if (!predecessor) return false;
  cx.rewrite(why`Merged ${block} into ${predecessor}: neither ever runs without the other`, () => {
    mergeIntoPredecessor(block, predecessor);
  });
  return true;
}
