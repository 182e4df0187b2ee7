/** Debug records that tell a debugger nothing. */
import type { BasicBlock } from '../../ir/block';
import { fragmentOf } from '../../ir/debug-expression';
import { nodeField } from '../../ir/debug-nodes';
import type { DebugRecord } from '../../ir/debug-record';

/** Equal for records about the same piece of the same variable, or with `whole`, any piece of it. */
export function variableKey(
  { variable, expression, debugLocation }: DebugRecord,
  whole = false,
): string {
  const piece = whole ? undefined : expression && fragmentOf(expression);
  return `${variable.id} ${nodeField(debugLocation, 'inlinedAt')?.id} ${piece?.offset} ${piece?.size}`;
}

/** Each `#dbg_value` that is overruled before anything runs, or says what is known already. */
export function redundantRecords(block: BasicBlock): DebugRecord[] {
  const redundant: DebugRecord[] = [];
  const said = new Map<string, DebugRecord>();
  for (const inst of block.instructions) {
    const records = inst.debugRecords.filter(({ kind }) => kind === 'value' || kind === 'assign');
    const last = new Map(records.map((record) => [variableKey(record), record]));
    for (const record of records) {
      const key = variableKey(record, true);
      const isIdle = last.get(variableKey(record)) !== record || saysSame(record, said.get(key));
      if (isIdle && record.kind === 'value') redundant.push(record);
      else said.set(key, record);
    }
  }
  return redundant;
}

function saysSame({ expression, values }: DebugRecord, other: DebugRecord | undefined): boolean {
  if (other?.kind !== 'value' || other.expression !== expression) return false;
  const others = other.values;
  return values.length === others.length && values.every((value, at) => value === others[at]);
}
