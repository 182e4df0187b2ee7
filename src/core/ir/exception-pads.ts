/** Where exception pads lie within each other, and where instructions unwind to. */
import type { BasicBlock } from './block';
import { is, type Instruction } from './instruction';
import type { Value } from './values';

/** The position of the operand that follows `within`. */
export function parentPadIndex(pad: Instruction): number {
  return pad.opcode === 'catchswitch' ? 0 : pad.operandCount - 1;
}

export function parentPad(pad: Instruction): Value {
  return pad.operand(parentPadIndex(pad));
}

/** Nothing if it unwinds to the caller, or not at all. */
export function unwindDestination(inst: Instruction): BasicBlock | undefined {
  if (is(inst, 'invoke')) return inst.successors[1];
  const hasOne = is(inst, 'catchswitch')
    ? inst.details.hasUnwindDestination
    : is(inst, 'cleanupret');
  return hasOne ? inst.successors.at(0) : undefined;
}
