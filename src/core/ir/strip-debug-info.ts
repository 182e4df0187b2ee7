/** Removes all debug info, as `opt -strip-debug` does. */
import { leavesFirst } from '../support/leaves-first';
import { eraseDebugRecords, setDebugLocation, setGlobalAttachments, setMetadata } from './edit';
import type { IRFunction } from './function';
import type { GlobalValue } from './globals';
import { MDNode, refillNode, type MDOperand } from './metadata';
import type { Module } from './module';

/** Tells whether there was any. */
export function stripDebugInfo(module: Module): boolean {
  let found = false;
  for (const name of module.namedMetadata.keys()) {
    if (!name.startsWith('llvm.dbg.') && name !== 'llvm.gcov') continue;
    module.namedMetadata.delete(name);
    found = true;
  }
  for (const variable of module.variables) found = stripAttachment(variable) || found;
  for (const fn of module.functions) found = stripFunction(fn) || found;
  return found;
}

function stripAttachment(global: GlobalValue): boolean {
  if (!global.metadata('dbg')) return false;
  setGlobalAttachments(
    global,
    global.attachments.filter(({ kind }) => kind !== 'dbg'),
  );
  return true;
}

function stripFunction(fn: IRFunction): boolean {
  let found = stripAttachment(fn);
  const loops = new Map<MDNode, MDNode | undefined>();
  for (const inst of fn.instructions) {
    found ||= inst.debugLocation !== undefined || inst.debugRecords.length > 0;
    setDebugLocation(inst, undefined);
    eraseDebugRecords(inst);
    if (inst.attachments.length === 0) continue;
    setMetadata(inst, 'heapallocsite', undefined);
    setMetadata(inst, 'DIAssignID', undefined);
    const loop = inst.metadata('llvm.loop');
    if (!loop) continue;
    if (!loops.has(loop)) loops.set(loop, withoutLocations(fn.module, loop));
    setMetadata(inst, 'llvm.loop', loops.get(loop));
  }
  return found;
}

/** A loop's node lists where the loop starts and ends. If that is all it says, nothing is left. */
function withoutLocations(module: Module, loop: MDNode): MDNode | undefined {
  const stripped = new Map<MDOperand, MDNode | undefined>();
  const remainder = (operand: MDOperand): MDOperand | undefined => {
    if (operand?.kind === 'node' && operand.tag === 'DILocation') return undefined;
    return stripped.has(operand) ? stripped.get(operand) : operand;
  };
  const isTuple = (operand: MDOperand): operand is MDNode =>
    operand?.kind === 'node' && operand.tag === '';
  for (const node of leavesFirst([loop], ({ operands }) => operands.filter(isTuple))) {
    if (node.operands.every((operand) => remainder(operand) === operand)) continue;
    const others = node.operands.filter((operand) => operand !== node);
    const operands = others.map(remainder).filter((operand) => operand !== undefined);
    const copy = new MDNode('', node.distinct, operands);
    if (others.length < node.operands.length) refillNode(copy, { operands: [copy, ...operands] });
    stripped.set(node, operands.length > 0 ? module.metadata.unique(copy) : undefined);
  }
  return stripped.has(loop) ? stripped.get(loop) : loop;
}
