/** Finds the named structs that a module uses, in the order LLVM finds and prints them. */
import type { AttributeList } from '../../ir/attributes';
import { isComposite } from '../../ir/constants';
import type { IRFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import type { MDOperand } from '../../ir/metadata';
import type { Module } from '../../ir/module';
import { containedTypes, type StructType, type Type } from '../../ir/types';
import { isGlobal, isLocal, type Value } from '../../ir/values';

class StructFinder {
  readonly found: StructType[] = [];
  private readonly seen = new Set<object>();

  private isNew(thing: object): boolean {
    return this.seen.size < this.seen.add(thing).size;
  }

  type(root: Type): void {
    if (root.kind === 'integer' || root.kind === 'pointer' || !this.isNew(root)) return;
    const stack: Type[] = [root];
    for (let type = stack.pop(); type; type = stack.pop()) {
      if (type.kind === 'struct' && type.name !== undefined) this.found.push(type);
      for (const part of containedTypes(type).toReversed()) if (this.isNew(part)) stack.push(part);
    }
  }

  value(value: Value | undefined): void {
    if (!value || isLocal(value) || isGlobal(value) || value.kind === 'asm') return;
    if (value.kind === 'metadata') return this.metadata(value.metadata);
    this.type(value.type);
    if (!isComposite(value) || !this.isNew(value)) return;
    if (value.kind === 'expression' && value.details.elementType) {
      this.type(value.details.elementType);
    }
    for (const operand of value.operands) this.value(operand);
  }

  metadata(root: MDOperand): void {
    const stack = [root];
    for (let next = stack.pop(); next !== undefined; next = stack.pop()) {
      if (next?.kind === 'value') this.value(next.value);
      if (next?.kind !== 'node' || !this.isNew(next)) continue;
      for (let at = next.operands.length - 1; at >= 0; at--) stack.push(next.operands[at]);
    }
  }

  attributes({ fn, result, parameters }: AttributeList): void {
    for (const set of [fn, result, ...parameters]) {
      for (const { type } of set.all) if (type) this.type(type);
    }
  }

  fn(fn: IRFunction): void {
    this.type(fn.functionType);
    this.attributes(fn.attributes);
    for (const use of fn.operandUses) this.value(use?.value);
    for (const inst of fn.instructions) this.instruction(inst);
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

export function usedStructs(module: Module): StructType[] {
  const finder = new StructFinder();
  for (const global of [...module.variables, ...module.aliases, ...module.ifuncs]) {
    finder.type(global.valueType);
    for (const use of global.operandUses) finder.value(use?.value);
  }
  for (const fn of module.functions) finder.fn(fn);
  for (const nodes of module.namedMetadata.values())
    for (const node of nodes) finder.metadata(node);
  return finder.found;
}
