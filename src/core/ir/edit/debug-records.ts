/** Placing and erasing debug records. */
import type { BasicBlock } from '../block';
import type { DebugRecord } from '../debug-record';
import { NONE, type Instruction } from '../instruction';
import { reportEdit } from '../listeners';
import { RecordRun } from '../record-run';
import { writable } from '../writable';

/** Makes it the run above an instruction, or the one that trails at the end of a block. */
export function setRun(place: Instruction | BasicBlock, run: RecordRun | undefined): void {
  if (place.kind === 'block') writable(place).trailingRun = run;
  else writable(place).recordRun = run;
  if (run) run.owner = place.kind === 'block' ? undefined : place;
}

/** Puts records above the instruction, by default below those that are there. */
export function addDebugRecords(
  inst: Instruction,
  records: readonly DebugRecord[],
  before?: DebugRecord | 'first',
): void {
  if (records.length === 0) return;
  const run = inst.recordRun ?? new RecordRun();
  const next = before === 'first' ? run.first : before;
  for (const record of records) run.add(record, next);
  setRun(inst, run);
  reportEdit('described', inst);
}

/** Takes away the records above the instruction, for the caller to put elsewhere. */
export function takeDebugRecords(inst: Instruction): readonly DebugRecord[] {
  const { recordRun, debugRecords } = inst;
  if (!recordRun) return NONE;
  for (const record of debugRecords) recordRun.remove(record);
  setRun(inst, undefined);
  reportEdit('described', inst);
  return debugRecords;
}

/** Erases a record, and puts `replacements` where it was. */
export function eraseDebugRecord(record: DebugRecord, ...replacements: DebugRecord[]): void {
  const { run, owner } = record;
  record.release();
  if (!run) return;
  for (const replacement of replacements) run.add(replacement, record);
  run.remove(record);
  if (!owner) return;
  if (run.size === 0) setRun(owner, undefined);
  reportEdit('described', owner);
}

export function eraseDebugRecords(inst: Instruction): void {
  for (const record of takeDebugRecords(inst)) record.release();
}
