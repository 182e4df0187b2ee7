/** Removes blocks that can never run. */
import { isNullPointerValid } from '../../../../core/analysis/pointers';
import type { BasicBlock } from '../../../../core/ir/block';
import { FALSE, isUndefOrPoison } from '../../../../core/ir/constants';
import { callHas } from '../../../../core/ir/effects';
import { Flag } from '../../../../core/ir/flags';
import type { IRFunction } from '../../../../core/ir/function';
import { is, type Instruction } from '../../../../core/ir/instruction';
import type { Value } from '../../../../core/ir/values';
import { cutOffAt, eraseDeadBlocks } from '../../../../core/transform/dead-blocks';
import { why } from '../../../reason';
import { foldConstantTerminator } from '../../../shared/constant-branches';
import { removeRepeatedHandlers } from '../exceptions/funclets';
import { simplifyInvoke } from '../exceptions/invokes';
import type { PassContext } from '../../../pass';

/** Walks from the entry, cutting the edges that are never taken, and erases what it never met. */
export function removeUnreachableBlocks(fn: IRFunction, cx: PassContext<unknown>): boolean {
  const { version } = fn;
  const reached = new Set([fn.entry]);
  const stack = [fn.entry];
  for (let block = stack.pop(); block; block = stack.pop()) {
    cutOffDeadTail(block, cx);
    simplifyInvoke(block, cx);
    removeRepeatedHandlers(block, cx);
    foldConstantTerminator(block, cx);
    for (const successor of block.successors) {
      if (!reached.has(successor)) stack.push(successor);
      reached.add(successor);
    }
  }
  const dead = fn.blocks.filter((block) => !reached.has(block));
  if (dead.length > 0) {
    cx.rewrite(why`Removed ${dead}: no path from the entry leads there`, () =>
      eraseDeadBlocks(dead),
    );
  }
  return fn.version !== version;
}

export function removeIfDead(block: BasicBlock, cx: PassContext<unknown>): boolean {
  const isDead = block.hasPredecessors ? block.singlePredecessor === block : !block.isEntry;
  if (!isDead) return false;
  cx.rewrite(why`Removed ${block}: no other block branches to it`, () => eraseDeadBlocks([block]));
  return true;
}

/** Ends the block with `unreachable` at the first point that control cannot get past. */
function cutOffDeadTail(block: BasicBlock, cx: PassContext<unknown>): void {
  for (let inst = block.first; inst; inst = inst.next) {
    if (inst.opcode !== 'store' && inst.info.form !== 'call') continue;
    const current = inst;
    const fault = certainFault(inst);
    if (fault) {
      const reason = why`${block} now ends in unreachable:
        ${inst} ${fault}, which is undefined behaviour`;
      return cx.rewrite(reason, () => cutOffAt(current));
    }
    const { next } = inst;
    if (next && neverReturns(inst)) {
      if (next.opcode === 'unreachable') return;
      return cx.rewrite(why`Removed what follows ${inst}: it never returns`, () => cutOffAt(next));
    }
  }
}

function certainFault(inst: Instruction): string | undefined {
  const isNowhere = (pointer: Value): boolean =>
    isUndefOrPoison(pointer) ||
    (pointer.kind === 'zero' && !isNullPointerValid(pointer.type, inst.fn));
  if (is(inst, 'store') && !inst.has(Flag.volatile) && isNowhere(inst.pointer)) {
    return 'writes through a null or undefined pointer';
  }
  if (!is(inst, 'call') && !is(inst, 'invoke')) return undefined;
  if (isNowhere(inst.callee)) return 'calls a null or undefined pointer';
  if (inst.intrinsic !== 'llvm.assume') return undefined;
  const [claim] = inst.args;
  return claim === FALSE || isUndefOrPoison(claim) ? 'assumes what is not true' : undefined;
}

function neverReturns(inst: Instruction): boolean {
  if (!is(inst, 'call') || inst.details.tail === 'musttail') return false;
  if (inst.intrinsic === 'llvm.experimental.guard') return inst.operand(0) === FALSE;
  return callHas(inst, 'noreturn');
}
