/**
 * Aggressive dead code elimination. `dce` keeps an instruction until it is shown to be dead; this
 * takes everything to be dead until it is shown to be needed (`liveness.ts`). So it also removes
 * values that only feed each other, and branches that decide nothing.
 *
 *   loop: %n = phi i32 [ 0, %entry ], [ %m, %loop ]
 *         %m = add i32 %n, 1                       =>   loop: br i1 %c, label %loop, label %exit
 *         br i1 %c, label %loop, label %exit
 */
import { depthFirstSearch } from '../../../core/analysis/graph-order';
import { EXIT, type PostNode } from '../../../core/analysis/post-dominators';
import { createJump } from '../../../core/ir/create';
import { mayHaveSideEffects } from '../../../core/ir/effects';
import type { IRFunction } from '../../../core/ir/function';
import type { Instruction } from '../../../core/ir/instruction';
import { replaceTerminator } from '../../../core/transform/edges';
import { removePredecessor } from '../../../core/transform/phis';
import { definePass, type PassContext } from '../../pass';
import { why } from '../../reason';
import { eraseDeadSet } from '../../shared/erase-unused';
import { dropRecordsOfDeadScopes } from './dead-scopes';
import { liveInstructions, loopBranches } from './liveness';

export const adce = definePass({
  name: 'adce',
  summary: 'Delete everything that no effect depends on, branches included',
  whenIdle: 'every instruction and branch has a part in some effect or result',
  run(fn, cx) {
    const live = liveInstructions(fn);
    const dead = fn.instructions.filter((inst) => !live.has(inst));
    const branches = dead.filter((inst) => inst.successors.length > 1);
    straightenBranches(fn, branches, cx);
    // A phi may have gone with the edges.
    const values = dead.filter((inst) => inst.parent && !inst.isTerminator);
    eraseDeadSet(values, 'no effect or result depends on it', cx);
    dropRecordsOfDeadScopes(fn, live, cx);
    if (fn.instructions.some(mayHaveSideEffects) || fn.functionType.result.kind !== 'void') return;
    for (const { block } of loopBranches(fn)) {
      cx.missed(
        why`The loop through ${block} does nothing, but stays: adce does not know that it ends`,
      );
    }
  },
});

/** A branch that decides nothing may go either way. The way nearest the exit cannot make a loop. */
function straightenBranches(
  fn: IRFunction,
  branches: readonly Instruction[],
  cx: PassContext<object>,
): void {
  if (branches.length === 0) return;
  const exits = fn.blocks.filter((block) => block.successors.length === 0);
  const { postorder } = depthFirstSearch<PostNode>(EXIT, (node) =>
    node === EXIT ? exits : node.predecessors,
  );
  const nearness = new Map(postorder.map((node, index) => [node, index]));
  for (const { block, successors } of branches) {
    const target = successors.reduce((best, next) =>
      (nearness.get(next) ?? 0) > (nearness.get(best) ?? 0) ? next : best,
    );
    const reason = why`${block} now jumps to ${target}:
      nothing that matters depends on which way it went`;
    cx.rewrite(reason, () => {
      const lost = successors.toSpliced(successors.indexOf(target), 1);
      for (const successor of lost) removePredecessor(successor, block);
      replaceTerminator(block, createJump(target));
    });
  }
}
