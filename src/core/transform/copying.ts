/** Copying the code of a block to a place where some of its values go by other names. */
import { copyInstruction } from '../ir/create';
import { addDebugRecords } from '../ir/edit';
import { callHas } from '../ir/effects';
import { isCallLike, type Instruction } from '../ir/instruction';
import type { Value } from '../ir/values';
import { renamedRecord } from './debug-info/retarget';

type Renaming = ReadonlyMap<Value, Value>;

/** A copy of a `convergent` call would be run by another set of threads. */
export function mayBeCopied(inst: Instruction): boolean {
  return !isCallLike(inst) || (!callHas(inst, 'noduplicate') && !callHas(inst, 'convergent'));
}

export function copyWith(inst: Instruction, renaming: Renaming): Instruction {
  return copyInstruction(
    inst,
    inst.operands.map((operand) => renaming.get(operand) ?? operand),
  );
}

/** Puts copies of the debug records that are above `from` above `to`. */
export function copyRecords(from: Instruction, to: Instruction, renaming: Renaming): void {
  const renamed = (value: Value): Value => renaming.get(value) ?? value;
  const copies = from.debugRecords.map((record) => renamedRecord(record, renamed));
  addDebugRecords(to, copies);
}
