/** A debugger never stops in a scope that has no instruction left, so its variables can go too. */
import { nodeField } from '../../../core/ir/debug-nodes';
import type { DebugRecord } from '../../../core/ir/debug-record';
import { eraseDebugRecord } from '../../../core/ir/edit';
import type { IRFunction } from '../../../core/ir/function';
import type { Instruction } from '../../../core/ir/instruction';
import type { MDNode } from '../../../core/ir/metadata';
import { counted } from '../../../core/support/words';
import type { PassContext } from '../../pass';
import { why } from '../../reason';

export function dropRecordsOfDeadScopes(
  fn: IRFunction,
  live: ReadonlySet<Instruction>,
  cx: PassContext<object>,
): void {
  const { instructions } = fn;
  const records: DebugRecord[] = [];
  for (const inst of instructions) for (const record of inst.debugRecords) records.push(record);
  if (records.length === 0) return;
  const scopes = scopesOf(instructions.filter((inst) => live.has(inst) || inst.isTerminator));
  const dead = records.filter(({ kind, debugLocation }) => {
    return kind !== 'assign' && !scopes.has(nodeField(debugLocation, 'scope'));
  });
  if (dead.length === 0) return;
  cx.rewrite(
    why`Removed ${counted(dead.length, 'debug record')} of scopes with no code left`,
    () => {
      for (const record of dead) eraseDebugRecord(record);
    },
  );
}

/** The scopes around the instructions, and around the calls that they were inlined into. */
function scopesOf(instructions: readonly Instruction[]): Set<MDNode | undefined> {
  const nodes = new Set(instructions.map(({ debugLocation }) => debugLocation));
  for (const node of nodes) {
    if (node) nodes.add(nodeField(node, 'scope')).add(nodeField(node, 'inlinedAt'));
  }
  return nodes;
}
