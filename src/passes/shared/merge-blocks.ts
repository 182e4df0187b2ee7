/**
 * Joins two blocks that always run one after the other.
 *
 *   a: %x = add i32 %n, 1
 *      br label %b             =>   a: %x = add i32 %n, 1
 *   b: ret i32 %x                      ret i32 %x
 */
import { shortBodyOf } from '../../core/analysis/block-shape';
import type { BasicBlock } from '../../core/ir/block';
import { mergeablePredecessor, mergeIntoPredecessor } from '../../core/transform/merge-blocks';
import type { PassContext } from '../pass';
import { why } from '../reason';

export function mergeWithPredecessor(block: BasicBlock, cx: PassContext<unknown>): boolean {
  if (!mergeablePredecessor(block)) return false;
  // Handing a long block up a chain one link at a time would move its code again and again.
  const chain = new Set([block]);
  for (const link of shortBodyOf(block) ? [] : chain) {
    const above = mergeablePredecessor(link);
    if (above && mergeablePredecessor(above)) chain.add(above);
  }
  for (const link of [...chain].toReversed()) {
    const above = mergeablePredecessor(link);
    if (!above) continue;
    cx.rewrite(why`Merged ${link} into ${above}: neither ever runs without the other`, () => {
      mergeIntoPredecessor(link, above);
    });
  }
  return true;
}
