/** Keeps variables visible to a debugger at the new top of a rotated loop. */
import type { BasicBlock } from '../../../core/ir/block';
import { nodeField } from '../../../core/ir/debug-nodes';
import { debugUsers, type DebugRecord } from '../../../core/ir/debug-record';
import { addDebugRecords, eraseDebugRecord } from '../../../core/ir/edit';
import { is, type Phi } from '../../../core/ir/instruction';
import { renamedRecord } from '../../../core/transform/debug-info/retarget';

/** A variable that was a phi of the old header is now also the phi that takes over from it. */
export function describeNewPhis(oldHeader: BasicBlock, phis: readonly Phi[]): void {
  for (const phi of phis) {
    const old = phi.operands.find((value) => is(value, 'phi') && value.block === oldHeader);
    const record = old && debugUsers(old).find(({ owner }) => owner?.block === oldHeader);
    if (!record || phi.block.isPad) continue;
    const copy = renamedRecord(record, (value) => (value === old ? phi : value));
    addDebugRecords(phi.block.firstNonPhi, [copy], 'first');
  }
}

/** Equal for records that say the same. */
export function statementOf({ kind, variable, expression, values }: DebugRecord): string {
  return `${kind} ${variable.id} ${expression?.id} ${values.map(({ id }) => id).join()}`;
}

/** Drops a record that the next one overrides at once, or that repeats the one before. */
export function dropRepeatedRecords(block: BasicBlock): void {
  const variableOf = ({ variable, debugLocation }: DebugRecord): string =>
    `${variable.id} ${nodeField(debugLocation, 'inlinedAt')?.id}`;
  const current = new Map<string, string>();
  for (const inst of block.instructions) {
    const records = inst.debugRecords.filter(({ kind }) => kind === 'value');
    const partOf = (record: DebugRecord): string =>
      `${variableOf(record)} ${record.expression?.id}`;
    const last = new Map(records.map((record) => [partOf(record), record]));
    for (const record of records) {
      const says = statementOf(record);
      const isNews = current.get(variableOf(record)) !== says;
      if (isNews && last.get(partOf(record)) === record) current.set(variableOf(record), says);
      else eraseDebugRecord(record);
    }
  }
}
