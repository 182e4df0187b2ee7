/**
 * Moves an instruction down into the one block that uses it, so that other paths do not pay for it.
 *
 *   entry: %t = mul i32 %a, %b            entry: br i1 %c, label %yes, label %no
 *          br i1 %c, label %yes, …   =>   yes:   %t = mul i32 %a, %b
 *   yes:   ret i32 %t                            ret i32 %t
 */
import { dominatorTree } from '../../core/analysis/dominators';
import type { BasicBlock } from '../../core/ir/block';
import { move } from '../../core/ir/edit';
import {
  callHas,
  mayReadMemory,
  mayThrow,
  mayWriteMemory,
  willReturn,
} from '../../core/ir/effects';
import { isCallLike, type Instruction } from '../../core/ir/instruction';
import { salvageDebugInfo } from '../../core/transform/debug-info';
import { blockOfUse } from '../../core/transform/ssa-updater';
import { why } from '../reason';
import type { Combiner } from './combiner';

const MAX_USES = 32;

export function sink(inst: Instruction, cx: Combiner): void {
  const target = soleUsingBlock(inst);
  const first = target?.firstInsertionPoint;
  if (!target || !first || !mayMoveTo(inst, target)) return;
  cx.rewrite(why`Moved ${inst} down into ${target}, the only block that uses it`, () => {
    salvageDebugInfo(inst);
    move(inst, { above: first });
    // Its operands may now be able to follow it.
    for (const operand of inst.operands) cx.worklist.push(operand);
  });
}

/** The block must not run more often than the instruction's own: it follows that, or ends the function. */
function soleUsingBlock(inst: Instruction): BasicBlock | undefined {
  let target: BasicBlock | undefined;
  let count = 0;
  for (let use = inst.firstUse; use; use = use.next) {
    const block = blockOfUse(use);
    if (block === inst.parent || block !== (target ??= block) || count++ > MAX_USES)
      return undefined;
  }
  if (!target || (target.uniquePredecessor !== inst.parent && target.successors.length > 0))
    return undefined;
  return dominatorTree(inst.fn).isReachable(target) ? target : undefined;
}

function mayMoveTo(inst: Instruction, target: BasicBlock): boolean {
  if (inst.opcode === 'phi' || inst.opcode === 'alloca' || inst.info.pad || inst.isTerminator)
    return false;
  if (mayThrow(inst) || !willReturn(inst) || mayWriteMemory(inst)) return false;
  if (isCallLike(inst) && callHas(inst, 'convergent')) return false;
  if (!mayReadMemory(inst) || inst.metadata('invariant.load')) return true;
  if (target.uniquePredecessor !== inst.parent) return false;
  for (let later = inst.next; later; later = later.next) if (mayWriteMemory(later)) return false;
  return true;
}
