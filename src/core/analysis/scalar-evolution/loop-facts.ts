/** What a loop may be assumed to do, whatever its tests are. */
import {
  alwaysContinues,
  isSimpleAccess,
  mayThrow,
  mayWriteMemory,
  willReturn,
} from '../../ir/effects';
import { is, type Instruction } from '../../ir/instruction';
import type { Loop } from '../loops';

function everyInstruction({ blocks }: Loop, test: (inst: Instruction) => boolean): boolean {
  for (const block of blocks) {
    for (let inst = block.first; inst; inst = inst.next) if (!test(inst)) return false;
  }
  return true;
}

/** No call in it throws or fails to return, so it is left by its exits or not at all. */
export function neverLeavesAbnormally(loop: Loop): boolean {
  return everyInstruction(loop, alwaysContinues);
}

export function isAssumedFinite(loop: Loop): boolean {
  if (loop.header.fn.attributes.fn.has('willreturn')) return true;
  const isQuiet = (inst: Instruction): boolean =>
    is(inst, 'store')
      ? isSimpleAccess(inst)
      : !mayThrow(inst) && !mayWriteMemory(inst) && willReturn(inst);
  return loop.mustProgress && everyInstruction(loop, isQuiet);
}
