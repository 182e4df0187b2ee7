/** Deltas that drop attachments and named metadata. */
import { setAttachments, setDebugLocation, setGlobalAttachments } from '../../core/ir/edit';
import { isCallLike, type Instruction } from '../../core/ir/instruction';
import { refillNode, type MDNode } from '../../core/ir/metadata';
import type { Module } from '../../core/ir/module';
import { groupedBy } from '../../core/support/lists';
import { defineDelta } from '../language';
import { COMPILE_UNITS, hasDebugInfo } from './debug-info';
import { editDelta, instructionsOf, withoutPlaces, type IRDelta } from './delta';

const MODULE_FLAGS = 'llvm.module.flags';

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
  if (!callee || callee.isDeclaration) return false;
  return callee.metadata('dbg') !== undefined && inst.fn.metadata('dbg') !== undefined;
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
        const nodes = module.namedMetadata.get(name) ?? [];
        module.namedMetadata.set(name, withoutPlaces(nodes, entries));
      }
    },
  });
}

function isNeededFlag(module: Module, flag: MDNode): boolean {
  const key = flag.stringAt(1);
  if (key === 'Debug Info Version') return hasDebugInfo(module);
  // A flag can require another, which it names in its value.
  const flags = module.namedMetadata.get(MODULE_FLAGS) ?? [];
  return flags.some((other) => other.nodeAt(2)?.stringAt(0) === key);
}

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
