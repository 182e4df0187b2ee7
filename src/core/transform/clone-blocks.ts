/**
 * Copying blocks within their function. It takes two steps, because a block may name values and
 * blocks whose copies are made after its own: first `cloneBlock` for each, then `remapBlocks`.
 */
import { BasicBlock } from '../ir/block';
import { copyInstruction } from '../ir/create';
import {
  addDebugRecords,
  insert,
  insertBlock,
  setIncomingBlock,
  setMetadata,
  setName,
  setOperand,
  setUse,
  takeDebugRecords,
} from '../ir/edit';
import { intrinsicOf, is, type Instruction } from '../ir/instruction';
import { mdString, type MDNode, type MDOperand } from '../ir/metadata';
import type { Value } from '../ir/values';
import { renamedRecord } from './debug-info/retarget';
import { selfNamingNode } from './inline/identities';

/** What stands in the copy for each block and instruction of the original. */
export class Copies extends Map<Value, Value> {
  /** What was not copied stands for itself. */
  of<V extends Value>(value: V): V extends BasicBlock ? BasicBlock : Value;
  of(value: Value): Value {
    return this.get(value) ?? value;
  }
}

/** The copy goes in front of `before`, and still names what the original does. */
export function cloneBlock(
  block: BasicBlock,
  suffix: string,
  before: BasicBlock | undefined,
  copies: Copies,
): BasicBlock {
  const nameFor = ({ name }: Value): string => (name === '' ? '' : name + suffix);
  const clone = insertBlock(new BasicBlock(nameFor(block)), block.fn, before);
  copies.set(block, clone);
  for (const inst of block.instructions) {
    const copy = insert(copyInstruction(inst), clone);
    setName(copy, nameFor(inst));
    addDebugRecords(
      copy,
      inst.debugRecords.map((record) => renamedRecord(record, (value) => value)),
    );
    copies.set(inst, copy);
  }
  return clone;
}

/** Makes the copied blocks name the copies. */
export function remapBlocks(clones: readonly BasicBlock[], copies: Copies): void {
  for (const inst of clones.flatMap((clone) => clone.instructions)) {
    for (const use of inst.operandUses) {
      const copy = copies.get(use.value);
      if (copy) setUse(use, copy);
    }
    if (is(inst, 'phi')) {
      inst.incomingBlocks.forEach((from, at) => setIncomingBlock(inst, at, copies.of(from)));
    }
    for (const record of takeDebugRecords(inst)) {
      addDebugRecords(inst, [renamedRecord(record, (value) => copies.of(value))]);
      record.release();
    }
  }
}

/** The list of scopes that an `llvm.experimental.noalias.scope.decl` declares. */
export function declaredScopeList(inst: Instruction): MDNode | undefined {
  if (intrinsicOf(inst) !== 'llvm.experimental.noalias.scope.decl') return undefined;
  const list = inst.operand(0);
  return list.kind === 'metadata' && list.metadata.kind === 'node' ? list.metadata : undefined;
}

export function scopesDeclaredBy(instructions: readonly Instruction[]): MDOperand[] {
  return instructions.flatMap((inst) => declaredScopeList(inst)?.operands ?? []);
}

/**
 * A `noalias` scope that is declared in a loop holds within one iteration. Where two iterations
 * stand side by side, each needs scopes of its own: this gives them to these instructions.
 */
export function renewScopes(
  scopes: readonly MDOperand[],
  instructions: readonly Instruction[],
  label: string,
): void {
  if (scopes.length === 0 || instructions.length === 0) return;
  const { metadata } = instructions[0].fn.module;
  const fresh = new Map<MDOperand, MDNode>();
  for (const scope of scopes) {
    if (scope?.kind !== 'node') continue;
    const name = scope.stringAt(2);
    const renamed = mdString(name ? `${name}:${label}` : label);
    fresh.set(scope, selfNamingNode([scope.operands[1], renamed]));
  }
  const renewed = (list: MDNode | undefined): MDNode | undefined =>
    list?.operands.some((scope) => fresh.has(scope))
      ? metadata.tuple(list.operands.map((scope) => fresh.get(scope) ?? scope))
      : list;
  for (const inst of instructions) {
    const declared = renewed(declaredScopeList(inst));
    if (declared) setOperand(inst, 0, metadata.asValue(declared));
    for (const kind of ['alias.scope', 'noalias']) {
      const list = renewed(inst.metadata(kind));
      if (list) setMetadata(inst, kind, list);
    }
  }
}
