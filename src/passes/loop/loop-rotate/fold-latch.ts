/**
 * A latch that only steps a counter can run before the test above it. The loop then ends in that
 * test, and nothing had to be copied.
 *
 *   test:  br i1 %c, label %step, label %exit       test: %n = add i32 %i, 1
 *   step:  %n = add i32 %i, 1                  =>         br i1 %c, label %loop, label %exit
 *          br label %loop
 */
import { bodyOf, jumpTarget } from '../../../core/analysis/block-shape';
import type { Loop, LoopForest } from '../../../core/analysis/loops';
import { eraseBlock, moveWithRecords, renamePredecessor } from '../../../core/ir/edit';
import { is, type Instruction } from '../../../core/ir/instruction';
import { isConstant } from '../../../core/ir/values';
import { redirectEdges } from '../../../core/transform/edges';
import type { PassContext } from '../../pass';
import { why } from '../../reason';

const STEPS = ['add', 'sub', 'and', 'or', 'xor', 'shl', 'lshr', 'ashr', 'getelementptr'];
const RESIZES = ['trunc', 'zext', 'sext'];

export function foldLatch(loop: Loop, forest: LoopForest, cx: PassContext<unknown>): boolean {
  const { header, latch } = loop;
  const test = latch?.singlePredecessor;
  if (!latch || !test || latch.hasAddressTaken || !jumpTarget(latch)) return false;
  if (!is(test.terminator, 'br') || !loop.isExiting(test) || is(latch.first, 'phi')) return false;
  const body = bodyOf(latch);
  const work = body.filter(({ opcode }) => !RESIZES.includes(opcode));
  if (work.length > 1 || !work.every((inst) => isCheapStep(inst, loop))) return false;

  const reason = why`${latch} does next to nothing, so it now runs before the test in ${test},
    which ends the loop`;
  cx.rewrite(reason, () => {
    moveWithRecords(body, test.terminator);
    renamePredecessor(header, latch, test);
    forest.remove(latch);
    redirectEdges(test, latch, header);
    eraseBlock(latch);
  });
  return true;
}

function isCheapStep(inst: Instruction, loop: Loop): boolean {
  if (!STEPS.includes(inst.opcode)) return false;
  if (is(inst, 'getelementptr') && inst.indices.some(({ kind }) => kind !== 'int')) return false;
  const counter = inst.operands.find((operand) => !isConstant(operand));
  if (!counter) return false;
  // If the old value is needed after the loop, it and the new one would each take a register.
  const staysInside = counter.users.every((u) => u.kind === 'instruction' && loop.has(u.block));
  return staysInside || loop.exitingBlocks.length === 1;
}
