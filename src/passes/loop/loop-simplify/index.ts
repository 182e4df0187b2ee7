/**
 * Gives every loop the shape that other loop passes rely on: one preheader to hoist code into, one
 * back edge, and exits that only the loop leads to.
 *
 *   entry: br i1 %c, label %loop, label %end      entry: br i1 %c, label %pre, label %end
 *   loop:  br i1 %d, label %loop, label %end  =>  pre:   br label %loop
 *   end:   ret void                               loop:  br i1 %d, label %loop, label %exit
 *                                                 exit:  br label %end
 *                                                 end:   ret void
 */
import { keepLoops, loopsOf, type Loop, type LoopForest } from '../../../core/analysis/loops';
import { integerOfType, isUndefOrPoison } from '../../../core/ir/constants';
import { setOperand } from '../../../core/ir/edit';
import { is } from '../../../core/ir/instruction';
import { cutOffAt } from '../../../core/transform/dead-blocks';
import { definePass, type PassContext } from '../../pass';
import { why } from '../../reason';
import { mergeBackEdges, simplifyHeaderPhis, splitOffOuterLoop } from './back-edges';
import { addPreheader, dedicateExits } from './entry-and-exits';
import { mergeExitTests } from './exit-tests';

export const loopSimplify = definePass({
  name: 'loop-simplify',
  summary: 'Give each loop a preheader, one back edge and its own exits',
  whenIdle: 'every loop already has a preheader, one back edge and exits of its own',
  run(fn, cx) {
    const forest = loopsOf(fn);
    for (const root of [...forest.roots]) simplifyNest(root, forest, cx);
    keepLoops(fn, forest);
  },
});

/**
 * Simplifies a loop and those inside it, and gives the loop that is then around them all. With
 * `keepClosed`, loops in loop-closed form stay so.
 */
export function simplifyNest(
  root: Loop,
  forest: LoopForest,
  cx: PassContext<unknown>,
  keepClosed = false,
): Loop {
  let outermost = root;
  const pending = [root];
  for (const loop of pending) for (const child of loop.children) pending.push(child);
  for (let loop = pending.pop(); loop; loop = pending.pop()) {
    cutDeadEntrances(loop, cx);
    decideUndefinedExits(loop, cx);
    addPreheader(loop, forest, cx);
    dedicateExits(loop, forest, cx, keepClosed);
    const outer = splitOffOuterLoop(loop, forest, cx);
    if (outer) {
      if (loop === outermost) outermost = outer;
      pending.push(outer, loop);
      continue;
    }
    mergeBackEdges(loop, forest, cx);
    simplifyHeaderPhis(loop, cx);
    mergeExitTests(loop, forest, cx, keepClosed);
  }
  return outermost;
}

/** The header dominates the loop, so a block that jumps past it can never run. */
function cutDeadEntrances(loop: Loop, cx: PassContext<unknown>): void {
  for (const block of loop.blocks) {
    if (block === loop.header) continue;
    for (const source of new Set(block.predecessors)) {
      if (loop.has(source)) continue;
      const reason = why`${source} never runs,
        so its jump into the middle of the loop at ${loop.header} was cut`;
      cx.rewrite(reason, () => cutOffAt(source.terminator));
    }
  }
}

function decideUndefinedExits(loop: Loop, cx: PassContext<unknown>): void {
  for (const { terminator: branch } of loop.exitingBlocks) {
    if (!is(branch, 'br') || !branch.condition || !isUndefOrPoison(branch.condition)) continue;
    const leave = integerOfType(branch.condition.type, !loop.has(branch.successors[0]));
    const reason = why`${branch.block} branches on ${branch.condition},
      so it may as well leave the loop`;
    cx.rewrite(reason, () => setOperand(branch, 0, leave));
  }
}
