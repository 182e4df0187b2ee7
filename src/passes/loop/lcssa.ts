/**
 * Puts loops in loop-closed SSA form: a value leaves a loop only through a phi in an exit block.
 * A pass that changes the loop then has only those phis to mend, not every use in the function.
 *
 *   loop: %n = add i32 %i, 1                loop: %n = add i32 %i, 1
 *         br i1 %c, label %loop, label %exit      br i1 %c, label %loop, label %exit
 *   exit: ret i32 %n                   =>   exit: %n.lcssa = phi i32 [ %n, %loop ]
 *                                                 ret i32 %n.lcssa
 */
import { dominatorTree } from '../../core/analysis/dominators';
import { innerLoopsFirst, loopsOf, type LoopForest, type Loop } from '../../core/analysis/loops';
import type { BasicBlock } from '../../core/ir/block';
import { closeValue } from '../../core/transform/close-value';
import { blockOfUse } from '../../core/transform/ssa-updater';
import { definePass, type PassContext } from '../pass';
import { why } from '../reason';

export const lcssa = definePass({
  name: 'lcssa',
  summary: 'Pass values out of loops through phis',
  whenIdle: 'no value of a loop is used outside it, except by a phi at an exit',
  run(fn, cx) {
    const forest = loopsOf(fn);
    closeLoops(forest.roots, forest, cx);
  },
});

/** Closes these loops and those inside them. */
export function closeLoops(
  loops: readonly Loop[],
  forest: LoopForest,
  cx: PassContext<unknown>,
): void {
  for (const loop of innerLoopsFirst(loops)) {
    const pending = blocksAboveExits(loop)
      .filter((block) => forest.loopOf(block) === loop)
      .flatMap((block) => block.instructions);
    const { exits } = loop;
    for (let inst = pending.pop(); inst; inst = pending.pop()) {
      const home = inst.parent && forest.loopOf(inst.block);
      if (!home || inst.uses.every((use) => home.has(blockOfUse(use)))) continue;
      if (inst.type.kind === 'token') {
        cx.missed(why`${inst} leaves its loop without a phi: no phi can hold a token`);
        continue;
      }
      const value = inst;
      const reason = why`${value} is used after the loop at ${home.header},
        so it now leaves through a phi`;
      const phis = cx.rewrite(reason, () =>
        closeValue(value, home, home === loop ? exits : home.exits),
      );
      // A new phi may itself be in another loop, which it must leave in the same way.
      for (const phi of phis) if (!home.has(phi.block)) pending.push(phi);
    }
  }
}

/** Only a block that dominates an exit can have values that are used outside. */
function blocksAboveExits(loop: Loop): BasicBlock[] {
  const tree = dominatorTree(loop.header.fn);
  const found = new Set<BasicBlock>();
  for (const exit of loop.exitTargets.toReversed()) {
    let block = tree.parent(exit);
    for (; block && loop.has(block) && !found.has(block); block = tree.parent(block)) {
      found.add(block);
    }
  }
  return [...found];
}
