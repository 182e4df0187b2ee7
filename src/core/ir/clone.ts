/**
 * Copies a module. The copy prints the same, and passes do the same to it: ids, the order of uses
 * and the counters for names all carry over, which printing and reading back would lose.
 */
import { IdMap } from '../support/id-map';
import { present } from '../support/invariant';
import { BasicBlock } from './block';
import { withOperands } from './constant-expression';
import { blockAddress, isComposite, unfoldedExpression, type Constant } from './constants';
import { DebugRecord } from './debug-record';
import { addDebugRecords, addGlobal, insert, insertBlock } from './edit';
import { IRFunction } from './function';
import { GlobalAlias, GlobalVariable, type GlobalValue } from './globals';
import { newInstruction, NONE, type Instruction } from './instruction';
import { MDNode, ValueAsMetadata, type Attachment, type Metadata } from './metadata';
import { Module } from './module';
import { inListOrder, orderUses, Use } from './use';
import { InlineAsm, type User, type Value } from './values';
import { writable } from './writable';

/** What the caller is about to delete, and so need not be copied. */
export interface Omissions {
  /** These are copied without their blocks, unless a constant names one. */
  readonly bodies?: ReadonlySet<IRFunction>;
  /** These likewise, and only if something that is copied names them. They come last. */
  readonly functions?: ReadonlySet<IRFunction>;
  /** Leaves out debug records, `!dbg` attachments and the list of compile units. */
  readonly debugInfo?: boolean;
}

export function cloneModule(module: Module, omissions: Omissions = {}): Module {
  return new Cloner(module, omissions).clone();
}

/** A copy in which some values, debug records and nodes have other ids: `ids` maps old to new. */
export function cloneWithIds(module: Module, ids: ReadonlyMap<number, number>): Module {
  return new Cloner(module, {}, ids).clone();
}

class Cloner {
  private readonly target: Module;
  private readonly values = new IdMap<Value>();
  /** The copies whose uses have an order to restore. */
  private readonly shared: Value[] = [];
  private readonly nodes = new IdMap<MDNode>();
  private readonly nodeCopies: MDNode[] = [];

  constructor(
    private readonly source: Module,
    private readonly omissions: Omissions,
    private readonly ids?: ReadonlyMap<number, number>,
  ) {
    const { identifier, sourceFileName, triple, layout, assembly } = source;
    this.target = new Module(identifier);
    Object.assign(this.target, { sourceFileName, triple, layout, assembly: [...assembly] });
    this.target.builtins = source.builtins;
    this.target.lastInlining = source.lastInlining;
    this.target.aliasAnalyses = source.aliasAnalyses;
    if (!ids) writable(this.target).globalsSummary = source.globalsSummary;
    this.target.hidesStructNames = source.hidesStructNames;
    this.target.hidesLocations = source.hidesLocations;
  }

  /** Anything may name anything else, so everything is made first and connected afterwards. */
  clone(): Module {
    const { source, target } = this;
    const isLeftOut = (global: GlobalValue): boolean =>
      global.kind === 'function' && !!this.omissions.functions?.has(global) && !needsBody(global);
    const globals = source.globals.filter((global) => !isLeftOut(global));
    for (const global of globals) this.makeGlobal(global);
    target.symbols.lastSuffix = source.symbols.lastSuffix;

    for (const global of globals) this.connectGlobal(global);
    for (const [name, nodes] of source.namedMetadata) {
      if (this.omissions.debugInfo && name === 'llvm.dbg.cu') continue;
      target.namedMetadata.set(name, nodes.map(this.node));
    }
    // The list grows while it is walked, until it holds every node that can be reached.
    for (const copy of this.nodeCopies) {
      if (copy.operands.length === 0) continue;
      writable(copy).operands = copy.operands.map((operand) => operand && this.metadata(operand));
    }
    target.metadata.copyFrom(source.metadata, this.nodeCopies);

    for (const value of this.shared) restoreUseOrder(value);
    return target;
  }

  private pair<V extends Value>(value: V, copy: V): V {
    writable<Value>(copy).id = this.ids?.get(value.id) ?? value.id;
    writable<Value>(copy).name = value.name;
    this.values.set(value, copy);
    if (value.firstUse?.next) this.shared.push(copy);
    return copy;
  }

  private makeGlobal(global: GlobalValue): GlobalValue {
    const copy = this.pair(global, emptyGlobalLike(global));
    writable(copy).properties = global.properties;
    writable(copy).sourceOffset = global.sourceOffset;
    if (global.kind === 'function' && copy.kind === 'function') this.makeBody(global, copy);
    return addGlobal(this.target, copy);
  }

  private makeBody(fn: IRFunction, copy: IRFunction): void {
    writable(copy).attributes = fn.attributes;
    for (const argument of fn.args) {
      copy.symbols.claim(argument.name, this.pair(argument, copy.args[argument.index]));
    }
    const { bodies, functions } = this.omissions;
    if ((bodies?.has(fn) || functions?.has(fn)) && !needsBody(fn)) return;
    for (let block = fn.firstBlock; block; block = block.next) {
      const blockCopy = insertBlock(this.pair(block, new BasicBlock()), copy);
      writable(blockCopy).sourceOffset = block.sourceOffset;
      for (let inst = block.first; inst; inst = inst.next) {
        const { opcode, type, flags, details } = inst;
        insert(this.pair(inst, newInstruction(opcode, type, NONE, flags, details)), blockCopy);
      }
    }
    copy.symbols.lastSuffix = fn.symbols.lastSuffix;
  }

  private connectGlobal(global: GlobalValue): void {
    const copy = this.value(global);
    writable(copy).operandUses = global.operandUses.map((use) => use && this.use(copy, use));
    const isKept = ({ kind }: Attachment): boolean => kind !== 'dbg' || !this.omissions.debugInfo;
    writable(copy).attachments = this.attachments(global.attachments.filter(isKept));
    if (global.kind !== 'function' || copy.isDeclaration) return;
    for (let block = global.firstBlock; block; block = block.next) {
      for (let inst = block.first; inst; inst = inst.next) this.connectInstruction(inst);
    }
  }

  private connectInstruction(inst: Instruction): void {
    const copy = this.value(inst);
    const fields = writable(copy);
    fields.operandUses = inst.operandUses.map((use) => this.use(copy, use));
    fields.sourceOffset = inst.sourceOffset;
    fields.attachments = this.attachments(inst.attachments);
    if (inst.keys !== NONE) fields.keys = inst.keys.map(this.value);
    if (this.omissions.debugInfo) return;
    fields.debugLocation = inst.debugLocation && this.node(inst.debugLocation);
    if (inst.recordRun) addDebugRecords(copy, inst.debugRecords.map(this.record));
  }

  private use(user: User, { index, value, stamp }: Use): Use {
    const copy = new Use(user, index, this.value(value));
    writable(copy).stamp = stamp;
    return copy;
  }

  /** Plain data such as `i32 0` belongs to no module, and is its own copy. */
  private readonly value = <V extends Value>(value: V): V => {
    if (!value.tracksUses) return value;
    const copy = this.values.get(value);
    if (copy) return copy as V;
    if (value.kind === 'function') return this.makeGlobal(value) as V;
    const made = this.pair<Value>(value, this.makeOnFirstUse(value));
    if (isComposite(value) && isComposite(made)) {
      made.operandUses.forEach((use, at) => (writable(use).stamp = value.operandUses[at].stamp));
    }
    return made as V;
  };

  private makeOnFirstUse(value: Value): Value {
    switch (value.kind) {
      case 'asm':
        return new InlineAsm(value.functionType, value.text, value.constraints, value.keywords);
      case 'metadata':
        return this.target.metadata.asValue(this.metadata(value.metadata));
      case 'blockaddress':
        return blockAddress(value.type, this.value(value.block));
      case 'expression': {
        const operands: Constant[] = value.operands.map(this.value);
        return unfoldedExpression(value.opcode, value.type, operands, value.details);
      }
      default: {
        const composite = present(isComposite(value) ? value : undefined, 'an operand');
        return withOperands(composite, composite.operands.map(this.value));
      }
    }
  }

  /** The copy has the operands of the original at first. */
  private readonly node = (node: MDNode): MDNode => {
    let copy = this.nodes.get(node);
    if (!copy) {
      copy = new MDNode(node.tag, node.distinct, node.operands, node.scalars);
      writable(copy).id = this.ids?.get(node.id) ?? node.id;
      writable(copy).sourceOffset = node.sourceOffset;
      this.nodes.set(node, copy);
      this.nodeCopies.push(copy);
    }
    return copy;
  };

  private metadata(metadata: Metadata): Metadata {
    if (metadata.kind === 'node') return this.node(metadata);
    if (metadata.kind === 'string' || !metadata.value.tracksUses) return metadata;
    return new ValueAsMetadata(this.value(metadata.value));
  }

  private attachments(all: readonly Attachment[]): readonly Attachment[] {
    return all.length === 0 ? all : all.map(({ kind, node }) => ({ kind, node: this.node(node) }));
  }

  private readonly record = (record: DebugRecord): DebugRecord => {
    const copy = new DebugRecord(record.kind, record.contents);
    for (const mention of [...copy.locations, copy.address]) {
      if (mention?.kind === 'value') mention.retarget(this.value(mention.value));
    }
    copy.remapNodes(this.node);
    writable(copy).id = this.ids?.get(record.id) ?? record.id;
    writable(copy).sourceOffset = record.sourceOffset;
    return copy;
  };
}

function needsBody(fn: IRFunction): boolean {
  for (let block = fn.firstBlock; block; block = block.next) if (block.hasAddressTaken) return true;
  return false;
}

function emptyGlobalLike(global: GlobalValue): GlobalValue {
  const { name, valueType, type } = global;
  if (global.kind === 'function') {
    return new IRFunction(name, global.functionType, type.addressSpace);
  }
  if (global.kind === 'variable') return new GlobalVariable(name, valueType, type.addressSpace);
  return new GlobalAlias(global.kind, name, valueType, type.addressSpace);
}

/** Each use of a copy has the stamp of the use that it was copied from. */
function restoreUseOrder(copy: Value): void {
  let use = copy.firstUse;
  while (use?.next && use.stamp > use.next.stamp) use = use.next;
  if (use?.next) orderUses(inListOrder(copy.uses));
}
