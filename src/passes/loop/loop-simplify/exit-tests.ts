/** Joins two tests in a row that leave for the same block, so that the loop has fewer ways out. */
import { isConditional } from '../../../core/analysis/block-shape';
import type { Loop, LoopForest } from '../../../core/analysis/loops';
import { isSafeToSpeculate } from '../../../core/analysis/speculation';
import { move, setAttachments } from '../../../core/ir/edit';
import { mayReadMemory } from '../../../core/ir/effects';
import { isCompare, type Instruction } from '../../../core/ir/instruction';
import { isInstruction } from '../../../core/ir/values';
import { eraseDeadBlocks } from '../../../core/transform/dead-blocks';
import { dropUBImplyingAnnotations } from '../../../core/transform/drop-annotations';
import { FOLDING_LIMITS, foldIntoPredecessor } from '../../shared/fold-into-predecessor';
import type { PassContext } from '../../pass';
import { why } from '../../reason';

export function mergeExitTests(
  loop: Loop,
  forest: LoopForest,
  cx: PassContext<unknown>,
  keepClosed: boolean,
): void {
  if (loop.exits.length !== 1) return;
  for (const block of loop.exitingBlocks) {
    const { terminator: branch } = block;
    if (!block.singlePredecessor || !isConditional(branch)) continue;
    const { condition } = branch;
    if (!isCompare(condition) || condition.block !== block) continue;
    const others = block.instructions.filter((inst) => inst !== condition && inst !== branch);
    if (!others.every((inst) => hoistWithOperands(inst, loop, cx))) continue;
    // Having one way out is worth more than a branch that is easy to predict.
    const options = { ...FOLDING_LIMITS, predictablePercent: 101 };
    if (!foldIntoPredecessor(branch, { ...cx, options })) continue;
    forest.remove(block);
    cx.rewrite(why`Deleted ${block}, which nothing leads to now`, () =>
      eraseDeadBlocks([block], keepClosed),
    );
  }
}

/** Says whether the instruction is outside the loop afterwards. */
function hoistWithOperands(first: Instruction, loop: Loop, cx: PassContext<unknown>): boolean {
  const { preheader } = loop;
  const path = [first];
  for (let top = path.at(-1); top; top = path.at(-1)) {
    const inst = top;
    if (!preheader || !isSafeToSpeculate(inst) || mayReadMemory(inst)) return false;
    const operand = inst.operands.filter(isInstruction).find((value) => !loop.isInvariant(value));
    if (operand) {
      path.push(operand);
      continue;
    }
    path.pop();
    cx.rewrite(why`${inst} is the same in every iteration, so it moved to ${preheader}`, () => {
      move(inst, preheader.terminator);
      dropUBImplyingAnnotations(inst);
      setAttachments(inst, []);
    });
  }
  return true;
}
