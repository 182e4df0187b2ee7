/**
 * Jump threading: where the way into a block already settles the branch at its end, that path gets
 * a copy of the block with no branch.
 *
 *   a:    br label %join                                 a:    br label %yes
 *   b:    br label %join                            =>   b:    br i1 %c, label %yes, label %no
 *   join: %p = phi i1 [ true, %a ], [ %c, %b ]
 *         br i1 %p, label %yes, label %no
 *
 * `known-values.ts` finds such paths, `edges.ts` chooses among them and `copy.ts` does the work. The
 * other files bring a condition into a form where it can be threaded.
 */
import { searchBlocks } from '../../../core/analysis/graph-order';
import { withLazyValues } from '../../../core/analysis/lazy-values';
import { hasDivergentBranches } from '../../../core/facts/target/capabilities';
import type { BasicBlock } from '../../../core/ir/block';
import { eraseDebugRecord } from '../../../core/ir/edit';
import type { IRFunction } from '../../../core/ir/function';
import { is, isCompare, type Instruction } from '../../../core/ir/instruction';
import { whileListening } from '../../../core/ir/listeners';
import { isConstant, isInstruction } from '../../../core/ir/values';
import { spendFuel } from '../../../core/support/fuel';
import { eraseDeadBlocks } from '../../../core/transform/dead-blocks';
import { redundantRecords } from '../../../core/transform/debug-info/redundant';
import { definePass } from '../../pass';
import { why, type Reason } from '../../reason';
import { forwardEmptyBlock } from '../../shared/forward-empty-block';
import { OPTIONS, type Context, type Options } from './context';
import { copyBranchOnPhi, copyBranchOnXor } from './duplicate';
import { threadKnownEdges } from './edges';
import {
  conditionOf,
  foldConstantCondition,
  foldImpliedBranch,
  foldKnownCompare,
  foldKnownTerminator,
  withoutFreeze,
} from './fold';
import { forwardLoad } from './loads';
import { absorbPredecessor } from './merge';
import { passWeightsBack, Profile } from './profile';
import { unfoldIncomingSelect, unfoldSelectOnPhi } from './selects';

export const jumpThreading = definePass<Options>({
  name: 'jump-threading',
  className: 'JumpThreadingPass',
  summary: 'Send a path straight past a branch whose outcome it already knows',
  whenIdle: 'no way into a block settles the branch at its end',
  options: OPTIONS,
  run(fn, passContext) {
    if (hasDivergentBranches(fn)) {
      return passContext.missed(why`${fn} is for a GPU, where a copied block may run twice over`);
    }
    const { version } = fn;
    const { backEdges, numbers } = searchBlocks(fn);
    const headers = passContext.options.crossesLoopHeaders ? [] : backEdges.map(([, to]) => to);
    const loopHeaders = new Set(headers);
    const unreachable = new Set(fn.blocks.filter((block) => !numbers.has(block)));
    withLazyValues(fn, 'comparisons', (values) => {
      simplifyAllBlocks(fn, {
        ...passContext,
        values,
        profile: new Profile(),
        loopHeaders,
        unreachable,
      });
    });
    const records = fn.version === version ? [] : fn.blocks.flatMap(redundantRecords);
    if (records.length === 0) return;
    passContext.rewrite(why`Removed the debug records that say nothing new`, () => {
      for (const record of records) eraseDebugRecord(record);
    });
  },
});

/** Only the near misses of the last round are reported: earlier ones may since have been mended. */
function simplifyAllBlocks(fn: IRFunction, outer: Context): void {
  for (;;) {
    const { version } = fn;
    const misses: Reason[] = [];
    const cx: Context = { ...outer, missed: (reason) => misses.push(reason) };
    forEachBlock(fn, (block) => {
      if (cx.unreachable.has(block)) return;
      while (block.parent && simplifyBlock(block, cx)) spendFuel();
      if (block.parent && !block.isEntry) removeIfNeedless(block, cx);
    });
    if (fn.version === version) return misses.forEach((reason) => outer.missed(reason));
  }
}

/** `visit` may add and erase any blocks. */
function forEachBlock(fn: IRFunction, visit: (block: BasicBlock) => void): void {
  let current = fn.firstBlock;
  const edited = (kind: string, subject: unknown): void => {
    if (kind === 'erased' && subject === current) current = current?.next;
  };
  whileListening(fn, { edited }, () => {
    while (current) {
      const block: BasicBlock = current;
      visit(block);
      if (current === block) current = block.next;
    }
  });
}

function removeIfNeedless(block: BasicBlock, cx: Context): void {
  if (!block.hasPredecessors) {
    cx.rewrite(why`Removed ${block}: no branch leads there any more`, () =>
      eraseDeadBlocks([block]),
    );
    return;
  }
  const { loopHeaders } = cx;
  forwardEmptyBlock(block, (empty, next) => loopHeaders.has(empty) || loopHeaders.has(next), cx);
}

/** Tells whether it is worth looking at the block again. */
function simplifyBlock(block: BasicBlock, cx: Context): boolean {
  if (!block.hasPredecessors && !block.isEntry) return false;
  if (absorbPredecessor(block, cx) || unfoldSelectOnPhi(block, cx)) return true;
  if (foldConstantCondition(block, cx)) return true;
  const condition = conditionOf(block);
  if (!condition) return false;
  if (foldKnownTerminator(block, condition, cx)) return true;
  if (!isInstruction(condition)) return threadKnownEdges(block, condition, cx);
  return simplifyCondition(block, condition, cx);
}

function simplifyCondition(block: BasicBlock, condition: Instruction, cx: Context): boolean {
  const test = withoutFreeze(condition);
  const compare = isCompare(test) && isConstant(test.right) ? test : undefined;
  if (compare && foldKnownCompare(compare, block, cx)) return true;
  if (unfoldIncomingSelect(block, compare, cx)) return true;
  const subject = compare?.left ?? test;
  if (is(subject, 'load') && forwardLoad(subject, cx)) return true;

  const isBranch = is(block.terminator, 'br');
  if (isBranch && is(condition, 'phi') && condition.block === block) passWeightsBack(condition, cx);
  if (threadKnownEdges(block, condition, cx)) return true;
  if (!isBranch) return false;
  if (is(test, 'phi') && test.block === block) return copyBranchOnPhi(test, cx);
  if (is(condition, 'xor') && condition.block === block) return copyBranchOnXor(condition, cx);
  return foldImpliedBranch(block, condition, cx);
}
