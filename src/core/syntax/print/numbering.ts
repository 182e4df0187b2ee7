/** The numbers that unnamed values, metadata nodes and attribute groups are printed with. */
import type { AttributeSet } from '../../ir/attributes';
import type { IRFunction } from '../../ir/function';
import type { GlobalValue } from '../../ir/globals';
import { isCallLike, type Instruction } from '../../ir/instruction';
import type { Attachment, MDNode, MDOperand } from '../../ir/metadata';
import type { Module } from '../../ir/module';
import { enclosingFunction } from '../../ir/listeners';
import { VOID } from '../../ir/types';
import { isGlobal, type LocalValue } from '../../ir/values';
import { hashOfText } from '../../support/hash';
import { IdMap } from '../../support/id-map';
import { isPrintedInPlace } from './debug-info';

export interface Numbering {
  value(value: LocalValue | GlobalValue): number | string;
  node(node: MDNode): number | string;
  group(set: AttributeSet): number | string;
}

/** Numbers that no edit changes. Two lines printed with them differ only if their meaning does. */
export const STABLE_NUMBERING: Numbering = {
  value: (value) => value.id,
  node: (node) => node.id,
  // Equal sets get equal numbers, without a table of all sets that were ever seen.
  group: (set) => hashOfText(set.key) >>> 0,
};

/** The numbers of a function's unnamed arguments, blocks and instructions. */
export function numberLocals(fn: IRFunction): IdMap<number> {
  const numbers = new IdMap<number>();
  let next = 0;
  const count = (value: LocalValue): void => {
    if (value.name === '' && value.type !== VOID) numbers.set(value, next++);
  };
  fn.args.forEach(count);
  for (let block = fn.firstBlock; block; block = block.next) {
    count(block);
    for (let inst = block.first; inst; inst = inst.next) count(inst);
  }
  return numbers;
}

export function inPrintingOrder(module: Module, all: readonly Attachment[]): readonly Attachment[] {
  const rank = ({ kind }: Attachment): number => module.metadata.rankOfKind(kind);
  return all.length < 2 ? all : all.toSorted((a, b) => rank(a) - rank(b));
}

/** The numbers that `opt` prints: each kind counts from 0, in the order of first mention. */
export class ModuleNumbering implements Numbering {
  readonly nodes: MDNode[] = [];
  private readonly nodeNumbers = new IdMap<number>();
  readonly groups: AttributeSet[] = [];
  private readonly groupNumbers = new Map<string, number>();
  private readonly globals = new Map<GlobalValue, number>();
  private current: { fn: IRFunction; numbers: IdMap<number> } | undefined;

  /**
   * `alsoVisit` lets other work share the walk, which is slow where a module outgrows the cache.
   * Of the bodies, only those of `functions` count.
   */
  constructor(
    private readonly module: Module,
    alsoVisit?: (fn: IRFunction) => void,
    functions: Iterable<IRFunction> = module.functions,
  ) {
    for (const global of module.globals) {
      if (global.name === '') this.globals.set(global, this.globals.size);
      this.addGroup(
        global.kind === 'function' ? global.attributes.fn : global.properties.variableAttributes,
      );
      if (global.kind !== 'function') this.addAttachments(global.attachments);
    }
    for (const nodes of module.namedMetadata.values()) for (const node of nodes) this.addNode(node);
    for (const fn of functions) {
      this.addAttachments(fn.attachments);
      for (let block = fn.firstBlock; block; block = block.next) {
        for (let inst = block.first; inst; inst = inst.next) this.addInstruction(inst);
      }
      alsoVisit?.(fn);
    }
  }

  value(value: LocalValue | GlobalValue): number | string {
    if (isGlobal(value)) return this.globals.get(value) ?? '<badref>';
    const fn = enclosingFunction(value);
    if (fn && fn !== this.current?.fn) this.current = { fn, numbers: numberLocals(fn) };
    return this.current?.numbers.get(value) ?? '<badref>';
  }

  node(node: Pick<MDNode, 'id'>): number | string {
    return this.nodeNumbers.get(node) ?? '<badref>';
  }

  group(set: AttributeSet): number | string {
    return this.groupNumbers.get(set.key) ?? '<badref>';
  }

  private addInstruction(inst: Instruction): void {
    for (const { locations, variable, assignId, address, debugLocation } of inst.debugRecords) {
      for (const part of [locations[0], variable, assignId, address, debugLocation]) {
        if (part) this.addNode(part);
      }
    }
    if (isCallLike(inst)) this.addGroup(inst.details.attributes.fn);
    for (const { value } of inst.operandUses) {
      if (value.kind === 'metadata') this.addNode(value.metadata);
    }
    if (inst.debugLocation) this.addNode(inst.debugLocation);
    this.addAttachments(inst.attachments);
  }

  private addGroup(set: AttributeSet): void {
    if (set.isEmpty || this.groupNumbers.has(set.key)) return;
    this.groupNumbers.set(set.key, this.groups.push(set) - 1);
  }

  private addAttachments(attachments: readonly Attachment[]): void {
    for (const { node } of inPrintingOrder(this.module, attachments)) this.addNode(node);
  }

  private needsNumber(operand: MDOperand): operand is MDNode {
    if (operand?.kind !== 'node' || isPrintedInPlace(operand)) return false;
    return this.nodeNumbers.get(operand) === undefined;
  }

  /** Depth first, each node before its operands. */
  private addNode(root: MDOperand): void {
    if (!this.needsNumber(root)) return;
    const stack: MDOperand[] = [root];
    for (let next = stack.pop(); next !== undefined; next = stack.pop()) {
      if (!this.needsNumber(next)) continue;
      this.nodeNumbers.set(next, this.nodes.push(next) - 1);
      for (let at = next.operands.length - 1; at >= 0; at--) stack.push(next.operands[at]);
    }
  }
}
