/** The numbers that unnamed values, metadata nodes and attribute groups are printed with. */
import type { AttributeSet } from '../../ir/attributes';
import type { BasicBlock } from '../../ir/block';
import type { IRFunction } from '../../ir/function';
import type { GlobalValue } from '../../ir/globals';
import { isCallLike } from '../../ir/instruction';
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

/** Is told of all that may need a number, in the order in which the numbers are given. */
export interface SlotSink {
  addNode(root: MDOperand): void;
  addGroup(set: AttributeSet): void;
}

/** The attribute group of the global itself. These are numbered before those of any call. */
export function groupOf(global: GlobalValue): AttributeSet {
  return global.kind === 'function' ? global.attributes.fn : global.properties.variableAttributes;
}

export function addAttachments(module: Module, all: readonly Attachment[], sink: SlotSink): void {
  for (const { node } of inPrintingOrder(module, all)) sink.addNode(node);
}

export function addBlockSlots(module: Module, block: BasicBlock, sink: SlotSink): void {
  for (let inst = block.first; inst; inst = inst.next) {
    for (const { locations, variable, assignId, address, debugLocation } of inst.debugRecords) {
      for (const part of [locations[0], variable, assignId, address, debugLocation]) {
        if (part) sink.addNode(part);
      }
    }
    if (isCallLike(inst)) sink.addGroup(inst.details.attributes.fn);
    for (const { value } of inst.operandUses) {
      if (value.kind === 'metadata') sink.addNode(value.metadata);
    }
    if (inst.shownLocation) sink.addNode(inst.shownLocation);
    addAttachments(module, inst.attachments, sink);
  }
}

/** Numbers nodes and attribute groups: each kind counts from 0, in the order of first mention. */
export class Slots implements SlotSink {
  readonly nodes: MDNode[] = [];
  private readonly nodeNumbers = new IdMap<number>();
  readonly groups: AttributeSet[] = [];
  private readonly groupNumbers = new Map<string, number>();

  /** With `base`, it counts on from there, and its own lists hold only what is new. */
  constructor(private readonly base?: Slots) {}

  node(node: Pick<MDNode, 'id'>): number | string {
    return this.nodeNumbers.get(node) ?? this.base?.node(node) ?? '<badref>';
  }

  group(set: AttributeSet): number | string {
    return this.groupNumbers.get(set.key) ?? this.base?.group(set) ?? '<badref>';
  }

  nodeAt(number: number): MDNode | undefined {
    return this.base?.nodes[number] ?? this.nodes[number - (this.base?.nodes.length ?? 0)];
  }

  get allGroups(): AttributeSet[] {
    return [...(this.base?.groups ?? []), ...this.groups];
  }

  addGroup(set: AttributeSet): void {
    const { key, isEmpty } = set;
    if (isEmpty || this.groupNumbers.has(key) || this.base?.groupNumbers.has(key)) return;
    this.groupNumbers.set(key, (this.base?.groups.length ?? 0) + this.groups.push(set) - 1);
  }

  /** Depth first, each node before its operands. */
  addNode(root: MDOperand): void {
    if (!this.needsNumber(root)) return;
    const first = this.base?.nodes.length ?? 0;
    const stack: MDOperand[] = [root];
    for (let next = stack.pop(); next !== undefined; next = stack.pop()) {
      if (!this.needsNumber(next)) continue;
      this.nodeNumbers.set(next, first + this.nodes.push(next) - 1);
      for (let at = next.operands.length - 1; at >= 0; at--) stack.push(next.operands[at]);
    }
  }

  private needsNumber(operand: MDOperand): operand is MDNode {
    if (operand?.kind !== 'node' || isPrintedInPlace(operand)) return false;
    return (this.nodeNumbers.get(operand) ?? this.base?.nodeNumbers.get(operand)) === undefined;
  }
}

/** The numbers that `opt` prints. */
export class ModuleNumbering extends Slots implements Numbering {
  private readonly globals = new Map<GlobalValue, number>();
  private current: { fn: IRFunction; numbers: IdMap<number> } | undefined;

  /**
   * `alsoVisit` lets other work share the walk, which is slow where a module outgrows the cache.
   * Of the bodies, only those of `functions` count.
   */
  constructor(
    module: Module,
    alsoVisit?: (fn: IRFunction) => void,
    functions: Iterable<IRFunction> = module.functions,
  ) {
    super();
    for (const global of module.globals) {
      if (global.name === '') this.globals.set(global, this.globals.size);
      this.addGroup(groupOf(global));
      if (global.kind !== 'function') addAttachments(module, global.attachments, this);
    }
    for (const nodes of module.namedMetadata.values()) for (const node of nodes) this.addNode(node);
    for (const fn of functions) {
      addAttachments(module, fn.attachments, this);
      for (let block = fn.firstBlock; block; block = block.next) addBlockSlots(module, block, this);
      alsoVisit?.(fn);
    }
  }

  value(value: LocalValue | GlobalValue): number | string {
    if (isGlobal(value)) return this.globals.get(value) ?? '<badref>';
    const fn = enclosingFunction(value);
    if (fn && fn !== this.current?.fn) this.current = { fn, numbers: numberLocals(fn) };
    return this.current?.numbers.get(value) ?? '<badref>';
  }
}
