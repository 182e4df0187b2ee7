/** Keeping the source variables that lived in a slot visible to a debugger. */
import { poison } from '../../../core/ir/constants';
import { debugExpression, operationsOf } from '../../../core/ir/debug-expression';
import { DebugRecord, debugUsers } from '../../../core/ir/debug-record';
import { erase, eraseDebugRecord, replaceAllUses } from '../../../core/ir/edit';
import type { Alloca, Phi, Store } from '../../../core/ir/instruction';
import { describeValueAt } from '../../../core/transform/debug-info';

/** The newest first, which is the order that LLVM describes them in. */
export function recordsAbout(alloca: Alloca): DebugRecord[] {
  return alloca.metadataUses ? debugUsers(alloca).sort((a, b) => b.id - a.id) : [];
}

export function readsSlot({ expression }: DebugRecord): boolean {
  return expression !== undefined && operationsOf(expression)[0]?.name === 'deref';
}

function isFirstAssignment({ assignId }: DebugRecord, alloca: Alloca): boolean {
  return assignId !== undefined && assignId === alloca.metadata('DIAssignID');
}

/** Says that the variables in the slot have, from each store or phi on, its value. */
export function describeVariables(alloca: Alloca, definitions: readonly (Store | Phi)[]): void {
  const records = recordsAbout(alloca).filter(
    (record) => record.kind === 'declare' || isFirstAssignment(record, alloca),
  );
  for (const definition of records.length > 0 ? definitions : []) {
    // A tracked store has a `#dbg_assign` of its own, which already names the value.
    const isTracked = definition.metadata('DIAssignID') !== undefined;
    for (const record of records) {
      if (record.kind === 'declare' || !isTracked) describeValueAt(record, definition);
    }
  }
}

/** A variable that is said to be whatever the slot holds is, from its only store on, that value. */
export function describeReaders(alloca: Alloca, store: Store): void {
  for (const record of recordsAbout(alloca)) {
    if (record.kind !== 'value' || !record.expression || !readsSlot(record)) continue;
    const expression = debugExpression(alloca.fn.module, operationsOf(record.expression).slice(1));
    const direct = new DebugRecord('value', { ...record.contents, expression });
    describeValueAt(direct, store);
    direct.release();
  }
}

/** Erases a slot and these stores to it. Any other access is in code that never runs. */
export function eraseSlot(alloca: Alloca, stores: readonly Store[]): void {
  describeVariables(alloca, stores);
  for (const store of stores) erase(store);
  for (const record of recordsAbout(alloca)) {
    if (record.kind === 'declare' || readsSlot(record) || isFirstAssignment(record, alloca)) {
      eraseDebugRecord(record);
    } else if (record.contents.assignment?.address === alloca) {
      const contents = { ...record.contents, assignment: undefined };
      eraseDebugRecord(record, new DebugRecord('value', contents));
    }
  }
  replaceAllUses(alloca, poison(alloca.type));
  erase(alloca);
}
