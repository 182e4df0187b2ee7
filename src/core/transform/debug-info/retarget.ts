/** Keeping debug records in step with a value that has several definitions now. */
import type { BasicBlock } from '../../ir/block';
import { DebugRecord, debugUsers } from '../../ir/debug-record';
import { eraseDebugRecord } from '../../ir/edit';
import type { Value } from '../../ir/values';

/** A copy of the record that names other values. */
export function renamedRecord(record: DebugRecord, renamed: (value: Value) => Value): DebugRecord {
  const { contents, values, isArgumentList } = record;
  const only = values.length > 0 ? renamed(values[0]) : contents.location;
  const location = isArgumentList ? values.map(renamed) : only;
  const { assignment: old } = contents;
  const assignment =
    old && old.address.kind !== 'node' ? { ...old, address: renamed(old.address) } : old;
  return new DebugRecord(record.kind, { ...contents, location, assignment });
}

/** Makes the records that name `value` name what `valueIn` gives for their block, if anything. */
export function retargetRecords(
  value: Value,
  valueIn: (block: BasicBlock) => Value | undefined,
): void {
  for (const record of debugUsers(value)) {
    const replacement = record.owner && valueIn(record.owner.block);
    if (!replacement || replacement === value) continue;
    const copy = renamedRecord(record, (old) => (old === value ? replacement : old));
    eraseDebugRecord(record, copy);
  }
}
