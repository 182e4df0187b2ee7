/** Debug info: its nodes, and how functions and instructions refer to them. */
import type { GlobalValue } from '../../ir/globals';
import type { MDNode } from '../../ir/metadata';
import type { Module } from '../../ir/module';
import { Report, unless, type Complaint, type Problem } from '../report';
import { verifyLocations } from './locations';
import { NodeWalk } from './walk';

/** Takes one global at a time, so that a function is looked at while it is still in the cache. */
export class DebugInfoCheck {
  private readonly nodes: Report;
  private readonly locations: Report;
  private readonly walk: NodeWalk;

  constructor(module: Module) {
    this.nodes = new Report(module);
    this.locations = new Report(module);
    this.walk = new NodeWalk(this.nodes);
  }

  verifyNamedLists(): void {
    verifyLists(this.walk, this.nodes);
  }

  verify(global: GlobalValue): void {
    verifyAttached(global, this.walk, this.nodes);
    // Locations can be followed only if each node is of the kind that its place calls for.
    if (global.kind === 'function' && this.nodes.count === 0) {
      verifyLocations(global, this.locations);
    }
  }

  finish(): Problem[] {
    this.walk.finish();
    const { problems } = this.nodes.count > 0 ? this.nodes : this.locations;
    return problems.map((problem) => ({ ...problem, isInDebugInfo: true }));
  }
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
      walk.visit(inst.shownLocation, 'with locations');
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
