/** What keeps an instruction in its place, whatever the rest of the loop does. */
import { callsIntrinsic } from '../../../core/facts/intrinsics';
import { callHas, isUnorderedAccess, mayThrow } from '../../../core/ir/effects';
import type { Instruction } from '../../../core/ir/instruction';
import { why, type Reason } from '../../reason';

const FIXED = ['phi', 'alloca', 'atomicrmw', 'cmpxchg', 'va_arg'];

export function isMovableKind(inst: Instruction): boolean {
  return !inst.isTerminator && !inst.info.pad && !FIXED.includes(inst.opcode);
}

export function obstacleInItself(inst: Instruction): Reason | undefined {
  if (inst.opcode === 'load' || inst.opcode === 'store') {
    return isUnorderedAccess(inst) ? undefined : why`it is volatile, or orders other accesses`;
  }
  if (inst.opcode !== 'call') return undefined;
  // Hoisted, a `noalias` scope that held for each iteration would be claimed for all at once.
  if (callsIntrinsic(inst, 'pretendsToWrite') && inst.intrinsic !== 'llvm.assume') {
    return why`it marks a place in the loop`;
  }
  if (mayThrow(inst)) return why`it may throw an exception`;
  if (callHas(inst, 'convergent')) return why`it depends on which threads run it together`;
  if (inst.fn.attributes.fn.has('presplitcoroutine')) {
    return why`a coroutine may go on in another thread, where the call gives another answer`;
  }
  const isInFunclet = inst.details.bundles.some(({ tag }) => tag === 'funclet');
  return isInFunclet ? why`it belongs to an exception handler` : undefined;
}
