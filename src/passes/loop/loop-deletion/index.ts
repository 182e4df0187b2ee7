/**
 * Deletes a loop that has no effect, computes nothing that is used, and is sure to end.
 *
 *   for (i = 0; i < n; i++) t += i;   return 0;     =>     return 0;
 *
 * A loop that has to stay, but never goes round, loses its back edge and is plain code.
 */
import { isConditional } from '../../../core/analysis/block-shape';
import type { Loop, LoopForest } from '../../../core/analysis/loops';
import { ScalarEvolution } from '../../../core/analysis/scalar-evolution';
import type { BasicBlock } from '../../../core/ir/block';
import { poison } from '../../../core/ir/constants';
import { setOperand } from '../../../core/ir/edit';
import { mayHaveSideEffects } from '../../../core/ir/effects';
import { intrinsicOf } from '../../../core/ir/instruction';
import { hoistAbove, neededForInvariance } from '../../../core/transform/hoist-invariant';
import { destinationFor } from '../../../core/transform/terminators';
import { defineLoopPass, type LoopContext } from '../../pass';
import { why, type Reason } from '../../reason';
import { closeLoops } from '../lcssa';
import { instructionsOf, isIrreducible } from '../shared/body';
import { leavesInFirstIteration } from './first-iteration';
import { breakBackEdge, eraseLoop } from './remove';

export const loopDeletion = defineLoopPass({
  name: 'loop-deletion',
  summary: 'Delete loops that do nothing, and back edges that are never taken',
  whenIdle: 'every loop has an effect or a result, or may never end',
  run(loop, cx) {
    const se = new ScalarEvolution(loop.header.fn, cx.forest);
    if (!deleteIfDead(loop, se, cx)) straightenIfRunOnce(loop, se, cx);
  },
});

function deleteIfDead(loop: Loop, se: ScalarEvolution, cx: LoopContext<object>): boolean {
  const { header, preheader, exits } = loop;
  const exit = exits.at(0);
  if (!preheader || !loop.hasDedicatedExits || exit?.isPad) return false;
  if (exit && exits.length === 1 && isNeverEntered(preheader)) {
    cx.rewrite(why`The loop at ${header} is never entered, so it was deleted`, () => {
      for (const phi of exit.phis) setOperand(phi, 0, poison(phi.type));
      eraseLoop(loop, preheader, cx.forest);
    });
    return true;
  }
  const obstacle =
    exits.length > 1
      ? why`it decides which of ${exits} runs next`
      : (resultOf(loop, preheader, cx) ?? effectOf(loop) ?? dangerOfHanging(loop, se, cx.forest));
  if (obstacle) cx.missed(why`The loop at ${header} stays: ${obstacle}`);
  else {
    cx.rewrite(
      why`The loop at ${header} has no effect and no result, and must end, so it was deleted`,
      () => eraseLoop(loop, preheader, cx.forest),
    );
  }
  return !obstacle;
}

function isNeverEntered(preheader: BasicBlock): boolean {
  const avoids = ({ terminator }: BasicBlock): boolean =>
    isConditional(terminator) &&
    terminator.condition.kind === 'int' &&
    destinationFor(terminator, terminator.condition) !== preheader;
  return !preheader.isEntry && preheader.predecessors.every(avoids);
}

/** A result that is the same in every iteration moves out, and is no obstacle. */
function resultOf(loop: Loop, preheader: BasicBlock, cx: LoopContext<object>): Reason | undefined {
  for (const phi of loop.exits.flatMap(({ phis }) => phis)) {
    const [value, ...others] = new Set(phi.operands);
    if (others.length > 0) return why`${phi} tells where it was left`;
    const needed = neededForInvariance(value, loop);
    if (!needed) return why`${value} is used after it`;
    if (needed.length === 0) continue;
    cx.rewrite(why`${value} is the same in every iteration, so it moved to ${preheader}`, () =>
      hoistAbove(needed, preheader.terminator),
    );
  }
  return undefined;
}

const DROPPABLE: readonly (string | undefined)[] = [
  'llvm.assume',
  'llvm.pseudoprobe',
  'llvm.experimental.noalias.scope.decl',
];

function effectOf(loop: Loop): Reason | undefined {
  const effect = instructionsOf(loop).find(
    (inst) => mayHaveSideEffects(inst) && !DROPPABLE.includes(intrinsicOf(inst)),
  );
  return effect && why`${effect} has an effect`;
}

/** Running for ever is an effect too, unless the language says that it cannot happen. */
function dangerOfHanging(
  outermost: Loop,
  se: ScalarEvolution,
  forest: LoopForest,
): Reason | undefined {
  const { fn } = outermost.header.fn.attributes;
  if (fn.has('mustprogress') || fn.has('willreturn')) return undefined;
  if (isIrreducible(outermost, forest)) return why`a cycle inside it may never end`;
  const pending = [outermost];
  for (let loop = pending.pop(); loop; loop = pending.pop()) {
    if (loop.mustProgress) continue;
    if (se.countsOf(loop).constantMax === undefined) {
      return why`${loop === outermost ? 'it' : why`the loop at ${loop.header}`} has no known count and is not mustprogress, so it may never end`;
    }
    pending.push(...loop.children);
  }
  return undefined;
}

function straightenIfRunOnce(loop: Loop, se: ScalarEvolution, cx: LoopContext<object>): void {
  const { latch, header } = loop;
  if (!latch) return;
  const { exact, constantMax } = se.countsOf(loop);
  const mayRunOnce = !exact || !se.isNonZero(exact);
  if (
    constantMax !== 0n &&
    exact?.constant !== 0n &&
    !(mayRunOnce && leavesInFirstIteration(loop, cx.forest))
  )
    return;
  let outermost = loop.parent;
  while (outermost?.parent) outermost = outermost.parent;
  cx.rewrite(
    why`The loop at ${header} always ends in its first iteration, so its back edge is gone`,
    () => breakBackEdge(loop, latch, cx.forest),
  );
  if (outermost) closeLoops([outermost], cx.forest, cx);
}
