/** Deltas that drop metadata and debug info. */
import { cloneModule } from '../../core/ir/clone';
import { numberField } from '../../core/ir/debug-nodes';
import {
  eraseDebugRecord,
  setAttachments,
  setDebugLocation,
  setGlobalAttachments,
} from '../../core/ir/edit';
import { isCallLike, type Instruction } from '../../core/ir/instruction';
import { refillNode, type MDNode, type MDOperand } from '../../core/ir/metadata';
import type { Module } from '../../core/ir/module';
import { stripDebugInfo } from '../../core/ir/strip-debug-info';
import { ModuleNumbering } from '../../core/syntax/print/numbering';
import { defineDelta } from '../language';
import { editDelta, groupedBy, instructionDelta, instructionsOf, type IRDelta } from './delta';

const COMPILE_UNITS = 'llvm.dbg.cu';
const MODULE_FLAGS = 'llvm.module.flags';

function hasDebugInfo(module: Module): boolean {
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

export const metadata = editDelta(
  'metadata',
  'Drop named metadata, and what is attached to globals and instructions',
  function* (module) {
    // Debug info is thrown away on reading unless its units are listed and its version is stated.
    const needed = hasDebugInfo(module) ? [COMPILE_UNITS, MODULE_FLAGS] : [];
    for (const name of module.namedMetadata.keys()) {
      if (!needed.includes(name)) yield () => void module.namedMetadata.delete(name);
    }
    for (const global of module.globals) {
      for (const attachment of global.attachments) {
        yield () => setGlobalAttachments(global, without(global.attachments, attachment));
      }
    }
    for (const inst of instructionsOf(module)) {
      if (inst.debugLocation && !needsLocation(inst)) yield () => setDebugLocation(inst, undefined);
      for (const attachment of inst.attachments) {
        // A call's place in a memory profile is part of that profile.
        if (attachment.kind === 'callsite' && inst.metadata('memprof')) continue;
        yield () => setAttachments(inst, without(inst.attachments, attachment));
      }
    }
  },
);

function without<T>(items: readonly T[], gone: T): T[] {
  return items.filter((item) => item !== gone);
}

/** A call that could be inlined must say where it is, if both functions have debug info. */
function needsLocation(inst: Instruction): boolean {
  const callee = isCallLike(inst) ? inst.calledFunction : undefined;
  return Boolean(
    callee && !callee.isDeclaration && callee.metadata('dbg') && inst.fn.metadata('dbg'),
  );
}

/** Lists whose entries have nothing to do with each other. */
const PLAIN_LISTS = [
  MODULE_FLAGS,
  'llvm.ident',
  'opencl.spir.version',
  'opencl.ocl.version',
  'opencl.used.extensions',
  'opencl.used.optional.core.features',
  'opencl.compiler.options',
];

export function namedMetadata(shortensAny: boolean): IRDelta {
  const isListed = (name: string): boolean =>
    shortensAny ? name !== COMPILE_UNITS : PLAIN_LISTS.includes(name);
  return defineDelta({
    name: 'named-metadata',
    summary: 'Drop entries of module flags and other named lists',
    find: (module: Module) =>
      [...module.namedMetadata]
        .filter(([name]) => isListed(name))
        .flatMap(([name, nodes]) => nodes.map((node, index) => ({ name, node, index })))
        .filter(({ name, node }) => name !== MODULE_FLAGS || !isNeededFlag(module, node)),
    change(chosen, module) {
      for (const [name, entries] of groupedBy(chosen, (entry) => entry.name)) {
        module.namedMetadata.set(
          name,
          withoutPlaces(module.namedMetadata.get(name) ?? [], entries),
        );
      }
    },
  });
}

function isNeededFlag(module: Module, flag: MDNode): boolean {
  const key = flag.stringAt(1);
  if (key === 'Debug Info Version') return hasDebugInfo(module);
  // A flag can require another, which it names in its value.
  return Boolean(
    module.namedMetadata.get(MODULE_FLAGS)?.some((o) => o.nodeAt(2)?.stringAt(0) === key),
  );
}

function withoutPlaces<T>(items: readonly T[], places: readonly { index: number }[]): T[] {
  const dropped = new Set(places.map(({ index }) => index));
  return items.filter((_, index) => !dropped.has(index));
}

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
  return node.tag === 'DICompositeType' && (numberField(node, 'flags') & VECTOR_FLAG) !== 0;
}

const VECTOR_FLAG = 1 << 11;

export const distinctNodes = defineDelta({
  name: 'distinct-metadata',
  summary: 'Drop what distinct nodes hold, below named metadata',
  find(module: Module) {
    const roots = [...module.namedMetadata].filter(([name]) => !name.startsWith('llvm.'));
    const tuples = new Set(roots.flatMap(([, nodes]) => nodes).filter(({ tag }) => tag === ''));
    for (const { operands } of tuples) {
      for (const operand of operands) {
        if (operand?.kind === 'node' && !operand.tag) tuples.add(operand);
      }
    }
    return [...tuples]
      .filter((owner) => owner.distinct)
      .flatMap((owner) =>
        owner.operands.flatMap((operand, index) => {
          return operand?.kind === 'node' && operand.distinct ? { owner, index } : [];
        }),
      );
  },
  change(chosen) {
    for (const [owner, entries] of groupedBy(chosen, (entry) => entry.owner)) {
      refillNode(owner, { operands: withoutPlaces(owner.operands, entries) });
    }
  },
});
