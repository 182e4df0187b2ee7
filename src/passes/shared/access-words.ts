/** A store has no name, so a reason tells it from the others by what it writes, and where. */
import { is, isCallLike, type Instruction } from '../../core/ir/instruction';
import { isMemoryCopy, isMemset } from '../../core/ir/memory-operations';
import { VOID } from '../../core/ir/types';
import { isLifetimeMarker } from '../../core/transform/dead-code';
import { why, type Reason } from '../reason';

/** "the store of 1 to %p", "the load %v", "the memset of %p" */
export function accessWords(inst: Instruction): Reason {
  if (is(inst, 'store')) return why`${inst} of ${inst.value} to ${inst.pointer}`;
  if (isMemoryCopy(inst)) return why`${inst} from ${inst.operand(1)} to ${inst.operand(0)}`;
  if (isMemset(inst)) return why`${inst} of ${inst.operand(0)}`;
  if (isLifetimeMarker(inst)) return why`${inst} on ${inst.operand(0)}`;
  if (inst.type === VOID) return why`${inst}`;
  const callee = isCallLike(inst) ? inst.calledFunction : undefined;
  return callee ? why`the call ${inst} of ${callee}` : why`the ${inst.opcode} ${inst}`;
}

/** The same, with its block if that is not the block of `other`. */
export function accessWordsFrom(inst: Instruction, other: Instruction): Reason {
  const words = accessWords(inst);
  return inst.block === other.block ? words : why`${words} in ${inst.block}`;
}
