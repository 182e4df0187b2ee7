/** Deltas that drop debug info, whole or in parts. */
import { cloneModule } from '../../core/ir/clone';
import { numberField } from '../../core/ir/debug-nodes';
import { DEBUG_FLAGS } from '../../core/ir/dwarf';
import { eraseDebugRecord } from '../../core/ir/edit';
import { refillNode, type MDNode, type MDOperand } from '../../core/ir/metadata';
import type { Module } from '../../core/ir/module';
import { stripDebugInfo } from '../../core/ir/strip-debug-info';
import { groupedBy } from '../../core/support/lists';
import { ModuleNumbering } from '../../core/syntax/print/numbering';
import { defineDelta } from '../language';
import { instructionDelta, instructionsOf, withoutPlaces, type IRDelta } from './delta';

export const COMPILE_UNITS = 'llvm.dbg.cu';

export function hasDebugInfo(module: Module): boolean {
  return (
    module.namedMetadata.has(COMPILE_UNITS) ||
    module.globals.some((global) => global.metadata('dbg')) ||
    instructionsOf(module).some((inst) => inst.debugLocation || inst.debugRecords.length > 0)
  );
}

export const debugInfo: IRDelta = {
  name: 'strip-debug-info',
  summary: 'Drop all debug info',
  count: (module) => Number(hasDebugInfo(module)),
  applied(module) {
    const copy = cloneModule(module, { debugInfo: true });
    stripDebugInfo(copy);
    return copy;
  },
};

export const debugRecords = instructionDelta('dbg-records', 'Delete debug records', (inst) =>
  inst.debugRecords.map((record) => () => eraseDebugRecord(record)),
);

const isDebugNode = (operand: MDOperand): operand is MDNode =>
  operand?.kind === 'node' && operand.tag !== '';

export const debugNodes = defineDelta({
  name: 'di-metadata',
  summary: 'Shorten the lists in debug info: members, parameters, variables',
  find: (module: Module) =>
    new ModuleNumbering(module).nodes.filter(isDebugNode).flatMap((owner) =>
      owner.operands.flatMap((list, field) => {
        if (list?.kind !== 'node' || list.tag !== '' || hasFixedLists(owner)) return [];
        const place = { owner, field, list };
        return list.operands.flatMap((entry, index) =>
          isDebugNode(entry) ? { place, index } : [],
        );
      }),
    ),
  change(chosen, module) {
    // Nodes are changed in place: any that become equal are merged when the text is read back.
    for (const [{ owner, field, list }, entries] of groupedBy(chosen, ({ place }) => place)) {
      const shorter = module.metadata.tuple(withoutPlaces(list.operands, entries));
      refillNode(owner, { operands: owner.operands.with(field, shorter) });
    }
  },
});

/** A vector type must list exactly one range. */
function hasFixedLists(node: MDNode): boolean {
  if (node.tag !== 'DICompositeType') return false;
  return (numberField(node, 'flags') & DEBUG_FLAGS.of('Vector')) !== 0;
}
