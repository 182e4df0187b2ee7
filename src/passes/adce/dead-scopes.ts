/** A debugger never stops in a scope that has no instruction left, so its variables can go too. */
import { chainOf, readLocation } from '../../core/ir/debug-nodes';
import { eraseDebugRecord } from '../../core/ir/edit';
import type { IRFunction } from '../../core/ir/function';
import type { Instruction } from '../../core/ir/instruction';
import type { MDNode } from '../../core/ir/metadata';
import { counted } from '../../core/support/words';
import type { PassContext } from '../pass';
import { why } from '../reason';

export function dropRecordsOfDeadScopes(
  fn: IRFunction,
  live: ReadonlySet<Instruction>,
  cx: PassContext<object>,
): void {
  const { instructions } = fn;
  if (instructions.every(({ debugRecords }) => debugRecords.length === 0)) return;
  const locations = instructions.flatMap((inst) => {
    return live.has(inst) || inst.isTerminator ? chainOf(inst.debugLocation, 'inlinedAt') : [];
  });
  const scopes = new Set<MDNode | undefined>(
    [...new Set(locations)].flatMap((at) => chainOf(at, 'scope')),
  );
  const dead = instructions
    .flatMap(({ debugRecords }) => debugRecords)
    .filter(
      (record) => record.kind !== 'assign' && !scopes.has(readLocation(record.debugLocation).scope),
    );
  if (dead.length === 0) return;
  cx.rewrite(
    why`Removed ${counted(dead.length, 'debug record')} of scopes with no code left`,
    () => {
      for (const record of dead) eraseDebugRecord(record);
    },
  );
}
