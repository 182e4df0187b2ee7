/**
 * Finds debug info that contradicts itself or the code. That does not make a module invalid: like
 * `opt`, irlab drops the debug info and goes on.
 */
import { isUndefOrPoison } from '../../ir/constants';
import { operationsOf } from '../../ir/debug-expression';
import { chainOf, nodeField, numberField, subprogramOf } from '../../ir/debug-nodes';
import type { DebugRecord } from '../../ir/debug-record';
import { DEBUG_FLAGS } from '../../ir/dwarf';
import type { IRFunction } from '../../ir/function';
import { isCallLike, type Instruction } from '../../ir/instruction';
import type { MDNode, MDOperand } from '../../ir/metadata';
import type { Module } from '../../ir/module';
import { fragmentFault, nodeFault, type Fault } from './debug-node-faults';

export interface PlacedFault {
  readonly message: string;
  readonly sourceOffset: number;
}

interface Placed {
  readonly sourceOffset: number;
}

class FaultFinder {
  first: PlacedFault | undefined;
  /** Every node that the module mentions. */
  private readonly nodes = new Set<MDNode>();
  private readonly described = new Set<MDNode>();
  /** For each location, the subprogram that its outermost inlined call is in. */
  private readonly homes = new Map<MDNode, MDNode | undefined>();

  constructor(module: Module) {
    for (const [name, nodes] of module.namedMetadata) {
      for (const node of nodes) this.mention(node);
      const isReserved = name.startsWith('llvm.dbg.') && name !== 'llvm.dbg.cu';
      this.note({ sourceOffset: 0 }, isReserved && `the name !${name} is reserved`);
    }
    for (const global of module.globals) {
      const wanted = global.kind === 'function' ? 'DISubprogram' : 'DIGlobalVariableExpression';
      for (const { kind, node } of global.attachments) {
        this.mention(node);
        this.note(global, kind === 'dbg' && node.tag !== wanted && `this !dbg is not a !${wanted}`);
      }
      if (global.kind === 'function') this.checkFunction(global);
    }
    const units = new Set(module.namedMetadata.get('llvm.dbg.cu'));
    for (const node of this.nodes) {
      for (const operand of node.operands) this.mention(operand);
      const isMisfiled = units.has(node) && node.tag !== 'DICompileUnit';
      this.note(node, isMisfiled && '!llvm.dbg.cu can list only compile units');
      if (node.tag !== '') this.note(node, nodeFault(node));
    }
  }

  private note({ sourceOffset }: Placed, message: Fault): void {
    if (message) this.first ??= { message, sourceOffset: Math.max(sourceOffset, 0) };
  }

  private mention(operand: MDOperand | undefined): void {
    if (operand?.kind === 'node') this.nodes.add(operand);
  }

  private checkFunction(fn: IRFunction): void {
    const subprogram = fn.metadata('dbg');
    if (subprogram) this.note(fn, this.subprogramFault(fn, subprogram));
    const parameters = new Map<number, MDNode>();
    for (const inst of fn.instructions) {
      for (const { node } of inst.attachments) this.mention(node);
      this.note(inst, this.locationFault(inst.debugLocation, subprogram));
      this.note(inst, instructionFault(inst, subprogram));
      for (const record of inst.debugRecords) {
        const { variable, expression, assignId, addressExpression, debugLocation } = record;
        for (const node of [variable, expression, assignId, addressExpression]) this.mention(node);
        this.note(record, this.locationFault(debugLocation, subprogram) || recordFault(record));
        const position = numberField(variable, 'arg');
        if (!subprogram || position === 0 || nodeField(debugLocation, 'inlinedAt')) continue;
        const isTaken = (parameters.get(position) ?? variable) !== variable;
        this.note(record, isTaken && `two variables claim to be parameter ${position}`);
        parameters.set(position, variable);
      }
    }
  }

  private subprogramFault(fn: IRFunction, subprogram: MDNode): Fault {
    if (subprogram.distinct === fn.isDeclaration) {
      return 'the subprogram of a definition is distinct, and that of a declaration is not';
    }
    if (fn.isDeclaration) return undefined;
    const count = fn.attachments.filter(({ kind }) => kind === 'dbg').length;
    const isShared = count > 1 || this.described.has(subprogram);
    this.described.add(subprogram);
    return isShared && 'each function has one subprogram of its own';
  }

  private locationFault(location: MDNode | undefined, subprogram: MDNode | undefined): Fault {
    if (!location) return undefined;
    this.mention(location);
    if (location.tag !== 'DILocation') return 'this location is not a !DILocation';
    if (!subprogram) return undefined;
    const outer = nodeField(location, 'inlinedAt') ?? nodeField(location, 'scope') ?? location;
    if (!this.homes.has(outer)) {
      this.homes.set(outer, subprogramOf(chainOf(outer, 'inlinedAt').at(-1)));
    }
    return this.homes.get(outer) !== subprogram && "this location is in another function's scope";
  }
}

function instructionFault(inst: Instruction, subprogram: MDNode | undefined): Fault {
  const callee = isCallLike(inst) ? inst.calledFunction : undefined;
  const mayBeInlined = callee?.metadata('dbg') && !callee.isDeclaration && !callee.isInterposable;
  if (subprogram && mayBeInlined && !inst.debugLocation) {
    return 'a call that may be inlined needs a !dbg location';
  }
  if (!inst.metadata('DIAssignID') || inst.opcode === 'alloca' || inst.opcode === 'store') {
    return undefined;
  }
  const writes = /^llvm\.(mem|(masked|vp|experimental\.vp)\..*(store|scatter))/;
  return (
    !writes.test(callee?.name ?? '') && '!DIAssignID belongs on an alloca or a write to memory'
  );
}

function recordFault(record: DebugRecord): Fault {
  const { kind, variable, expression, assignId, debugLocation, values } = record;
  const wanted = kind === 'label' ? 'DILabel' : 'DILocalVariable';
  if (variable.tag !== wanted) return `this record must name a !${wanted}`;
  if (subprogramOf(variable) !== subprogramOf(debugLocation)) {
    return 'this record and what it describes are in different subprograms';
  }
  if (!expression) return undefined;
  if (expression.tag !== 'DIExpression') return 'this record needs a !DIExpression';
  if (assignId && assignId.tag !== 'DIAssignID') return 'this record needs a !DIAssignID';
  if (record.locations.some((location) => location.kind === 'node' && location.operands.length)) {
    return 'the location of a record is a value, a !DIArgList or !{}';
  }
  if (kind === 'declare' && values.some(({ type }) => !/pointer|integer/.test(type.kind))) {
    return 'a #dbg_declare names an address';
  }
  if (expression.scalars.length === 0) return undefined;
  const isAtEntry = operationsOf(expression).some(({ name }) => name === 'LLVM_entry_value');
  const isKnownAtEntry = values.every((value) => {
    return value.kind === 'argument' ? value.attributes.has('swiftasync') : isUndefOrPoison(value);
  });
  if (isAtEntry && !isKnownAtEntry) return 'only a swiftasync parameter has an entry value';
  const isArtificial = numberField(variable, 'flags') & DEBUG_FLAGS.of('Artificial');
  return !isArtificial && fragmentFault(variable, expression);
}

export function findDebugFault(module: Module): PlacedFault | undefined {
  return new FaultFinder(module).first;
}
