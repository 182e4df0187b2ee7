/** Finds the named structs that a module uses, in the order LLVM finds and prints them. */
import type { AttributeList, AttributeSet } from '../../ir/attributes';
import type { BasicBlock } from '../../ir/block';
import { isComposite } from '../../ir/constants';
import type { GlobalValue } from '../../ir/globals';
import type { MDOperand } from '../../ir/metadata';
import { containedTypes, PTR, VOID, type StructType, type Type } from '../../ir/types';
import { isGlobal, isLocal, type Value } from '../../ir/values';
import { IdSet } from '../../support/id-map';

/** Visits the types and the metadata that the parts of a module mention. */
export abstract class TypeWalk {
  /** Constants and nodes. */
  protected readonly seen = new IdSet();

  abstract type(root: Type): void;
  abstract metadata(root: MDOperand): void;

  /** Without the blocks of a function. */
  global(global: GlobalValue): void {
    this.type(global.valueType);
    if (global.kind === 'function') this.attributes(global.attributes);
    for (const use of global.operandUses) this.value(use?.value);
  }

  block(block: BasicBlock): void {
    for (let inst = block.first; inst; inst = inst.next) {
      this.type(inst.type);
      for (const { value } of inst.operandUses) this.value(value);
      if (inst.details.elementType) this.type(inst.details.elementType);
      if (inst.details.attributes) this.attributes(inst.details.attributes);
      for (const { node } of inst.attachments) this.metadata(node);
      for (const record of inst.debugRecords) for (const value of record.values) this.value(value);
    }
  }

  protected value(value: Value | undefined): void {
    if (!value || isLocal(value) || isGlobal(value) || value.kind === 'asm') return;
    if (value.kind === 'metadata') return this.metadata(value.metadata);
    this.type(value.type);
    if (!isComposite(value) || !this.seen.add(value)) return;
    if (value.kind === 'expression' && value.details.elementType) {
      this.type(value.details.elementType);
    }
    for (const operand of value.operands) this.value(operand);
  }

  private attributes({ fn, result, parameters }: AttributeList): void {
    this.attributeSet(fn);
    this.attributeSet(result);
    for (const set of parameters) this.attributeSet(set);
  }

  private attributeSet({ all }: AttributeSet): void {
    for (const { type } of all) if (type) this.type(type);
  }
}

/** A quick test, which is true of most types. */
export function holdsNoStruct(type: Type): boolean {
  return type === PTR || type === VOID || type.kind === 'integer';
}

/** Is to visit the variables and aliases, then the functions, and then the named metadata. */
export class StructFinder extends TypeWalk {
  private readonly found: StructType[] = [];
  private readonly seenTypes = new IdSet();

  /** All that were found, with the `numbered` ones first. */
  finish(hidesNames: boolean): { structs: StructType[]; numbered: StructType[] } {
    const isNumbered = ({ name }: StructType): boolean => name === '' || hidesNames;
    const numbered = this.found.filter(isNumbered);
    return { numbered, structs: [...numbered, ...this.found.filter((type) => !isNumbered(type))] };
  }

  type(root: Type): void {
    if (holdsNoStruct(root) || !this.seenTypes.add(root)) return;
    const stack: Type[] = [root];
    for (let type = stack.pop(); type; type = stack.pop()) {
      if (type.kind === 'struct' && type.name !== undefined) this.found.push(type);
      for (const part of containedTypes(type).toReversed()) {
        if (this.seenTypes.add(part)) stack.push(part);
      }
    }
  }

  metadata(root: MDOperand): void {
    const stack = [root];
    for (let next = stack.pop(); next !== undefined; next = stack.pop()) {
      if (next?.kind === 'value') this.value(next.value);
      if (next?.kind !== 'node' || !this.seen.add(next)) continue;
      for (let at = next.operands.length - 1; at >= 0; at--) stack.push(next.operands[at]);
    }
  }
}
