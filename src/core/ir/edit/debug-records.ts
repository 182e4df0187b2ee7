/** Placing and erasing debug records. */
import type { DebugRecord } from '../debug-record';
import { NONE, type Instruction } from '../instruction';
import { reportEdit } from '../observer';
import { writable } from '../writable';

export function placeRecords(inst: Instruction, records: readonly DebugRecord[]): void {
  writable(inst).debugRecords = records;
  for (const record of records) writable(record).owner = inst;
}

/** Puts records above the instruction, by default below those that are there. */
export function addDebugRecords(
  inst: Instruction,
  records: readonly DebugRecord[],
  index = inst.debugRecords.length,
): void {
  if (records.length === 0) return;
  const old = inst.debugRecords;
  placeRecords(
    inst,
    old.length === 0 ? records.slice() : old.slice(0, index).concat(records, old.slice(index)),
  );
  reportEdit('changed', inst);
}

/** Takes away the records above the instruction, for the caller to put elsewhere. */
export function takeDebugRecords(inst: Instruction): readonly DebugRecord[] {
  const records = inst.debugRecords;
  if (records.length === 0) return records;
  for (const record of records) writable(record).owner = undefined;
  placeRecords(inst, NONE);
  reportEdit('changed', inst);
  return records;
}

/** Erases a record, and puts `replacements` where it was. */
export function eraseDebugRecord(record: DebugRecord, ...replacements: DebugRecord[]): void {
  const { owner } = record;
  record.release();
  writable(record).owner = undefined;
  if (!owner) return;
  const index = owner.debugRecords.indexOf(record);
  placeRecords(owner, owner.debugRecords.toSpliced(index, 1, ...replacements));
  reportEdit('changed', owner);
}

export function eraseDebugRecords(inst: Instruction): void {
  for (const record of takeDebugRecords(inst)) record.release();
}
