/** Finds the named structs that a module uses, in the order LLVM finds and prints them. */
import type { AttributeList, AttributeSet } from '../../ir/attributes';
import { isComposite } from '../../ir/constants';
import type { IRFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import type { MDOperand } from '../../ir/metadata';
import type { Module } from '../../ir/module';
import { containedTypes, PTR, VOID, type StructType, type Type } from '../../ir/types';
import { isGlobal, isLocal, type Value } from '../../ir/values';
import { IdSet } from '../../support/id-map';

/** Is given each function in order, and then finishes. */
export class StructFinder {
  private readonly found: StructType[] = [];
  private readonly seenTypes = new IdSet();
  /** Constants and nodes. */
  private readonly seen = new IdSet();

  constructor(private readonly module: Module) {
    for (const global of [...module.variables, ...module.aliases, ...module.ifuncs]) {
      this.type(global.valueType);
      for (const use of global.operandUses) this.value(use?.value);
    }
  }

  finish(): StructType[] {
    for (const nodes of this.module.namedMetadata.values()) {
      for (const node of nodes) this.metadata(node);
    }
    return this.found;
  }

  private type(root: Type): void {
    if (root === PTR || root === VOID || root.kind === 'integer') return;
    if (!this.seenTypes.add(root)) return;
    const stack: Type[] = [root];
    for (let type = stack.pop(); type; type = stack.pop()) {
      if (type.kind === 'struct' && type.name !== undefined) this.found.push(type);
      for (const part of containedTypes(type).toReversed()) {
        if (this.seenTypes.add(part)) stack.push(part);
      }
    }
  }

  private value(value: Value | undefined): void {
    if (!value || isLocal(value) || isGlobal(value) || value.kind === 'asm') return;
    if (value.kind === 'metadata') return this.metadata(value.metadata);
    this.type(value.type);
    if (!isComposite(value) || !this.seen.add(value)) return;
    if (value.kind === 'expression' && value.details.elementType) {
      this.type(value.details.elementType);
    }
    for (const operand of value.operands) this.value(operand);
  }

  private metadata(root: MDOperand): void {
    const stack = [root];
    for (let next = stack.pop(); next !== undefined; next = stack.pop()) {
      if (next?.kind === 'value') this.value(next.value);
      if (next?.kind !== 'node' || !this.seen.add(next)) continue;
      for (let at = next.operands.length - 1; at >= 0; at--) stack.push(next.operands[at]);
    }
  }

  private attributes({ fn, result, parameters }: AttributeList): void {
    this.attributeSet(fn);
    this.attributeSet(result);
    for (const set of parameters) this.attributeSet(set);
  }

  private attributeSet({ all }: AttributeSet): void {
    for (const { type } of all) if (type) this.type(type);
  }

  visit(fn: IRFunction): void {
    this.type(fn.functionType);
    this.attributes(fn.attributes);
    for (const use of fn.operandUses) this.value(use?.value);
    for (let block = fn.firstBlock; block; block = block.next) {
      for (let inst = block.first; inst; inst = inst.next) this.instruction(inst);
    }
  }

  private instruction(inst: Instruction): void {
    this.type(inst.type);
    for (const { value } of inst.operandUses) this.value(value);
    if (inst.details.elementType) this.type(inst.details.elementType);
    if (inst.details.attributes) this.attributes(inst.details.attributes);
    for (const { node } of inst.attachments) this.metadata(node);
    for (const record of inst.debugRecords) for (const value of record.values) this.value(value);
  }
}
