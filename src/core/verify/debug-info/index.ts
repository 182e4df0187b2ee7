/** Debug info: its nodes, and how functions and instructions refer to them. */
import type { IRFunction } from '../../ir/function';
import type { GlobalValue } from '../../ir/globals';
import { Module } from '../../ir/module';
import type { MDNode } from '../../ir/metadata';
import { Report, unless, type Complaint, type Problem } from '../report';
import { verifyLocations } from './locations';
import { NodeWalk } from './walk';

export function debugInfoProblems(subject: Module | IRFunction): Problem[] {
  const isWhole = subject instanceof Module;
  const module = isWhole ? subject : subject.module;
  const globals = isWhole ? module.globals : [subject];
  const report = new Report(module);
  const walk = new NodeWalk(report);
  if (isWhole) verifyLists(walk, report);
  for (const global of globals) verifyAttached(global, walk, report);
  walk.finish();
  // What follows relies on each node being of the kind that its place calls for.
  if (report.count === 0) {
    for (const global of globals) if (global.kind === 'function') verifyLocations(global, report);
  }
  return report.problems.map((problem) => ({ ...problem, isInDebugInfo: true }));
}

function verifyLists(walk: NodeWalk, report: Report): void {
  for (const [name, nodes] of report.module.namedMetadata) {
    if (name.startsWith('llvm.dbg.') && name !== 'llvm.dbg.cu') {
      report.add(nodes[0] ?? { sourceOffset: 0 }, `!${name} is not a list that LLVM knows`);
    }
    for (const node of nodes) {
      const fits = name !== 'llvm.dbg.cu' || node.tag === 'DICompileUnit';
      report.add(node, unless(fits, '!llvm.dbg.cu can only list !DICompileUnit nodes'));
      walk.visit(node, 'with locations');
    }
  }
}

function verifyAttached(global: GlobalValue, walk: NodeWalk, report: Report): void {
  for (const { kind, node } of global.attachments) {
    walk.visit(node);
    if (kind === 'dbg') report.add(global, ownNodeComplaint(global, node, report));
  }
  if (global.kind !== 'function') return;
  for (let block = global.firstBlock; block; block = block.next) {
    for (let inst = block.first; inst; inst = inst.next) {
      walk.visit(inst.debugLocation, 'with locations');
      for (const { kind, node } of inst.attachments) {
        walk.visit(node, kind === 'llvm.loop' ? 'with locations' : undefined);
      }
      for (const record of inst.debugRecords) {
        walk.visit(record.debugLocation, 'with locations');
        walk.visit(record.variable);
        walk.visit(record.expression);
        walk.visit(record.addressExpression);
      }
      if (inst.info.form !== 'call') continue;
      for (const { value } of inst.operandUses) {
        if (value.kind !== 'metadata' || value.metadata.kind !== 'node') continue;
        walk.visit(value.metadata);
      }
    }
  }
}

function ownNodeComplaint(global: GlobalValue, node: MDNode, report: Report): Complaint {
  const name = (): string => `the !dbg of ${report.label(global)}`;
  if (global.kind !== 'function') {
    const wanted = 'DIGlobalVariableExpression';
    return node.tag === wanted ? undefined : `${name()} must be a !${wanted}`;
  }
  if (global.isDeclaration) return node.distinct ? `${name()} cannot be distinct` : undefined;
  if (node.tag !== 'DISubprogram' || !node.distinct) {
    return `${name()} must be a distinct !DISubprogram`;
  }
  const isOwn = node === global.metadata('dbg') && report.isFirstVisit('subprogram', node);
  return isOwn ? undefined : `${name()} must be one !DISubprogram that no other function has`;
}
