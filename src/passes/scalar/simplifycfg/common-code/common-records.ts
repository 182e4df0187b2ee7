/** Debug records that stand at the same place in every successor are true above the branch too. */
import type { DebugRecord } from '../../../../core/ir/debug-record';
import { addDebugRecords, takeDebugRecords } from '../../../../core/ir/edit';
import type { Instruction } from '../../../../core/ir/instruction';
import { operandKey } from '../../../../core/ir/metadata';

/** Those above the instructions of `row` that all of them have, each with its twins. */
export function commonRecords(row: readonly Instruction[]): DebugRecord[] {
  const runs = row.map((inst) => inst.debugRecords);
  return runs[0].flatMap((record, index) => {
    const twins = runs.map((run) => run.at(index));
    return twins.every((twin): twin is DebugRecord => !!twin && sayTheSame(record, twin))
      ? twins
      : [];
  });
}

function sayTheSame(a: DebugRecord, b: DebugRecord): boolean {
  const key = ({
    kind,
    locations,
    address,
    variable,
    expression,
    assignId,
  }: DebugRecord): string => {
    const parts = [...locations, address ?? null, variable, expression ?? null, assignId ?? null];
    return kind + parts.map(operandKey).join();
  };
  return key(a) === key(b);
}

export function hoistCommonRecords(terminator: Instruction, row: readonly Instruction[]): void {
  const common = commonRecords(row);
  if (common.length === 0) return;
  const moved = new Set(common);
  for (const inst of row) {
    addDebugRecords(
      inst,
      takeDebugRecords(inst).filter((record) => !moved.has(record)),
    );
  }
  addDebugRecords(terminator, common);
}
