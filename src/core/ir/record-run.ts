/**
 * The debug records between two instructions. Erasing an instruction joins the runs on its two
 * sides, so erasing a long stretch of code piles thousands of records up in one place. As a linked
 * list, a run can be joined and edited without being copied each time.
 */
import type { DebugRecord } from './debug-record';
import type { Instruction } from './instruction';
import { writable } from './writable';

export class RecordRun {
  /** The instruction below it. There is none while a block waits for its new terminator. */
  owner: Instruction | undefined = undefined;
  first: DebugRecord | undefined = undefined;
  last: DebugRecord | undefined = undefined;
  size = 0;

  get records(): DebugRecord[] {
    const records: DebugRecord[] = [];
    for (let record = this.first; record; record = record.next) records.push(record);
    return records;
  }

  /** Puts a record above `next`, or at the end. */
  add(record: DebugRecord, next?: DebugRecord): void {
    writable(record).run = this;
    this.connect(next ? next.previous : this.last, record);
    this.connect(record, next);
    this.size++;
  }

  remove(record: DebugRecord): void {
    this.connect(record.previous, record.next);
    const fields = writable(record);
    fields.run = fields.previous = fields.next = undefined;
    this.size--;
  }

  private connect(above: DebugRecord | undefined, below: DebugRecord | undefined): void {
    if (above) writable(above).next = below;
    else this.first = below;
    if (below) writable(below).previous = above;
    else this.last = above;
  }
}

/** One run of the records of both. The shorter goes into the longer. */
export function joinRuns(above: RecordRun, below: RecordRun | undefined): RecordRun {
  if (!below) return above;
  const [longer, shorter] = above.size >= below.size ? [above, below] : [below, above];
  const next = longer === below ? below.first : undefined;
  for (const record of shorter.records) longer.add(record, next);
  return longer;
}
