/**
 * Simplifies the control-flow graph, by many small rewrites repeated until none applies.
 *
 *   entry: br i1 %c, label %a, label %b
 *   a:     br label %join
 *   b:     br label %join                          =>   entry: %x = select i1 %c, i32 1, i32 2
 *   join:  %x = phi i32 [ 1, %a ], [ 2, %b ]                   ret i32 %x
 *          ret i32 %x
 */
import { searchBlocks } from '../../core/analysis/graph-order';
import type { BasicBlock } from '../../core/ir/block';
import type { IRFunction } from '../../core/ir/function';
import { spendFuel } from '../../core/support/fuel';
import { definePass, type PassContext } from '../pass';
import { foldConstantBranch } from './constant-branches';
import { removeIfDead, removeUnreachableBlocks } from './dead-blocks';
import { removeDuplicatePhis } from './duplicate-phis';
import { forwardEmptyBlock } from './forward-empty-block';
import { hoistCommonCode } from './hoist-common';
import { mergeWithPredecessor } from './merge-blocks';
import { OPTIONS, type Context, type Options } from './options';
import { turnPhisIntoSelects } from './phi-to-select';
import { speculateSideBlock } from './speculate';

export const simplifycfg = definePass<Options>({
  name: 'simplifycfg',
  summary: 'Merge blocks, remove dead ones, and turn simple branches into selects',
  whenIdle: 'no block is dead, empty, or cheap enough to run without its branch',
  options: OPTIONS,
  run(fn, cx) {
    removeUnreachableBlocks(fn, cx);
    // Simplifying can cut off a whole loop, which no single block can tell is dead.
    do simplifyAllBlocks(fn, cx);
    while (removeUnreachableBlocks(fn, cx));
  },
});

function simplifyAllBlocks(fn: IRFunction, passContext: PassContext<Options>): void {
  const loopHeaders = new Set(searchBlocks(fn).backEdges.map(([, header]) => header));
  const cx: Context = { ...passContext, loopHeaders };
  let version: number;
  do {
    version = fn.version;
    for (const block of fn.blocks) if (block.parent) simplifyBlock(block, cx);
  } while (fn.version !== version);
}

/** Each rewrite tells whether it applied. After most, the block waits for the next round. */
function simplifyBlock(block: BasicBlock, cx: Context): boolean {
  spendFuel();
  if (removeIfDead(block, cx)) return true;
  foldConstantBranch(block, cx);
  removeDuplicatePhis(block, cx);
  return (
    mergeWithPredecessor(block, cx) ||
    turnPhisIntoSelects(block, cx) ||
    forwardEmptyBlock(block, cx) ||
    hoistCommonCode(block, cx) ||
    speculateSideBlock(block, cx)
  );
}
