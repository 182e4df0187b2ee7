/** Inlined code keeps its source locations. Each gets an `inlinedAt` that leads to the call. */
import { chainOf, debugNode, nodeField, readLocation, withFields } from '../../ir/debug-nodes';
import { setDebugLocation, setMetadata } from '../../ir/edit';
import type { IRFunction } from '../../ir/function';
import type { CallLike } from '../../ir/instruction';
import type { MDNode } from '../../ir/metadata';
import type { Module } from '../../ir/module';
import { blocksOf, type CopiedBody } from './copy-body';
import { isFixedAlloca } from './frame';
import { selfNamingNode } from './identities';

export function markAsInlined(call: CallLike, callee: IRFunction, body: CopiedBody): void {
  const { module } = call.fn;
  const instructions = blocksOf(body).flatMap((block) => block.instructions);
  const inlined = call.debugLocation && locationsThrough(call.debugLocation, module);
  const assignments = new Map<MDNode, MDNode>();
  /** Each copy of a store is an assignment of its own. */
  const renewed = (id: MDNode): MDNode => {
    const fresh = assignments.get(id) ?? debugNode(module, 'DIAssignID', {}, true);
    assignments.set(id, fresh);
    return fresh;
  };

  for (const inst of instructions) {
    const id = inst.metadata('DIAssignID');
    if (id) setMetadata(inst, 'DIAssignID', renewed(id));
    for (const record of inst.debugRecords) {
      record.remapNodes((node) => {
        if (node.tag === 'DIAssignID') return renewed(node);
        return inlined && node.tag === 'DILocation' ? inlined(node) : node;
      });
    }
    if (!inlined) continue;
    const loop = inst.metadata('llvm.loop');
    if (loop) {
      const moved = loop.operands.slice(1).map((operand) => {
        return operand?.kind === 'node' && operand.tag === 'DILocation'
          ? inlined(operand)
          : operand;
      });
      setMetadata(inst, 'llvm.loop', selfNamingNode(moved));
    }
    if (inst.debugLocation) setDebugLocation(inst, inlined(inst.debugLocation));
    else if (!callee.metadata('dbg') && !isFixedAlloca(inst)) {
      // A function without debug info is meant to be invisible: all of it counts as the call.
      setDebugLocation(inst, call.debugLocation);
    }
  }
}

/** The nodes for call sites are distinct, which tells apart two calls on one line and column. */
function locationsThrough(call: MDNode, module: Module): (location: MDNode) => MDNode {
  const siteLike = (location: MDNode, inlinedAt: MDNode | undefined): MDNode => {
    return debugNode(module, 'DILocation', { ...readLocation(location), inlinedAt }, true);
  };
  const outermost = siteLike(call, nodeField(call, 'inlinedAt'));
  const sites = new Map<MDNode, MDNode>();
  return (location) => {
    let inlinedAt = outermost;
    for (const site of chainOf(nodeField(location, 'inlinedAt'), 'inlinedAt').toReversed()) {
      inlinedAt = sites.get(site) ?? siteLike(site, inlinedAt);
      sites.set(site, inlinedAt);
    }
    return withFields(module, location, { inlinedAt }, false);
  };
}
