/**
 * Copies a module. The copy prints the same, and passes do the same to it: ids, the order of uses
 * and the counters for names all carry over, which printing and reading back would lose.
 */
import { present } from '../support/invariant';
import { BasicBlock } from './block';
import { withOperands } from './constant-expression';
import { blockAddress, isComposite, unfoldedExpression, type Constant } from './constants';
import { DebugRecord } from './debug-record';
import { placeRecords } from './edit/debug-records';
import { addGlobal, insert, insertBlock } from './edit';
import { IRFunction } from './function';
import { GlobalAlias, GlobalVariable, type GlobalValue } from './globals';
import { newInstruction, NONE, type Instruction } from './instruction';
import { MDNode, ValueAsMetadata, type Attachment, type Metadata } from './metadata';
import { Module } from './module';
import { orderUses, Use } from './use';
import { InlineAsm, type User, type Value } from './values';
import { writable } from './writable';

/** The functions in `bodiless` are copied without their blocks, unless a constant names one. */
export function cloneModule(module: Module, bodiless?: ReadonlySet<IRFunction>): Module {
  return new Cloner(module, bodiless).clone();
}

class Cloner {
  private readonly target: Module;
  private readonly values = new Map<Value, Value>();
  private readonly nodes = new Map<MDNode, MDNode>();

  constructor(
    private readonly source: Module,
    private readonly bodiless?: ReadonlySet<IRFunction>,
  ) {
    const { identifier, sourceFileName, triple, layout, assembly } = source;
    this.target = new Module(identifier);
    Object.assign(this.target, { sourceFileName, triple, layout, assembly: [...assembly] });
  }

  /** Anything may name anything else, so everything is made first and connected afterwards. */
  clone(): Module {
    const { source, target } = this;
    const { globals } = source;
    for (const global of globals) this.makeGlobal(global);
    target.symbols.lastSuffix = source.symbols.lastSuffix;

    for (const global of globals) this.connectGlobal(global);
    for (const [name, nodes] of source.namedMetadata) {
      target.namedMetadata.set(name, nodes.map(this.node));
    }
    // The map grows while it is walked, until it holds every node that can be reached.
    for (const [node, copy] of this.nodes) {
      writable(copy).operands = node.operands.map((operand) => operand && this.metadata(operand));
    }
    target.metadata.copyFrom(source.metadata, this.nodes);

    for (const value of this.values.keys()) this.restoreUseOrder(value);
    return target;
  }

  private pair<V extends Value>(value: V, copy: V): V {
    writable<Value>(copy).id = value.id;
    writable<Value>(copy).name = value.name;
    this.values.set(value, copy);
    return copy;
  }

  private makeGlobal(global: GlobalValue): void {
    const copy = this.pair(global, emptyGlobalLike(global));
    writable(copy).properties = global.properties;
    writable(copy).sourceOffset = global.sourceOffset;
    if (global.kind === 'function' && copy.kind === 'function') this.makeBody(global, copy);
    addGlobal(this.target, copy);
  }

  private makeBody(fn: IRFunction, copy: IRFunction): void {
    writable(copy).attributes = fn.attributes;
    for (const argument of fn.args) {
      copy.symbols.claim(argument.name, this.pair(argument, copy.args[argument.index]));
    }
    if (this.bodiless?.has(fn) && !fn.blocks.some((block) => block.hasAddressTaken)) return;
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
    writable(copy).attachments = this.attachments(global.attachments);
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
    fields.debugLocation = inst.debugLocation && this.node(inst.debugLocation);
    fields.attachments = this.attachments(inst.attachments);
    if (inst.keys !== NONE) fields.keys = inst.keys.map(this.value);
    if (inst.debugRecords.length > 0) placeRecords(copy, inst.debugRecords.map(this.record));
  }

  private use(user: User, { index, value }: Use): Use {
    return new Use(user, index, this.value(value));
  }

  /** Plain data such as `i32 0` belongs to no module, and is its own copy. */
  private readonly value = <V extends Value>(value: V): V => {
    if (!value.tracksUses) return value;
    return (this.values.get(value) ?? this.pair(value, this.makeOnFirstUse(value))) as V;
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

  /** The copy gets its operands later. */
  private readonly node = (node: MDNode): MDNode => {
    let copy = this.nodes.get(node);
    if (!copy) {
      copy = new MDNode(node.tag, node.distinct, NONE, node.scalars);
      writable(copy).id = node.id;
      writable(copy).sourceOffset = node.sourceOffset;
      this.nodes.set(node, copy);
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
    writable(copy).id = record.id;
    writable(copy).sourceOffset = record.sourceOffset;
    return copy;
  };

  private restoreUseOrder(value: Value): void {
    if (!value.firstUse?.next) return;
    const uses: Use[] = [];
    for (let use: Use | undefined = value.firstUse; use; use = use.next) {
      // A constant that nothing uses any more has no copy.
      const user = this.values.get(use.user) as User | undefined;
      const copy = user && findUse(user, use.index);
      if (copy) uses.push(copy);
    }
    orderUses(uses);
  }
}

function emptyGlobalLike(global: GlobalValue): GlobalValue {
  const { name, valueType, type } = global;
  if (global.kind === 'function')
    return new IRFunction(name, global.functionType, type.addressSpace);
  if (global.kind === 'variable') return new GlobalVariable(name, valueType, type.addressSpace);
  return new GlobalAlias(global.kind, name, valueType, type.addressSpace);
}

/** A constant lists only some of its operands, so there the use is found by bisection. */
function findUse(user: User, index: number): Use | undefined {
  if (!isComposite(user)) return user.operandUses[index];
  const uses = user.operandUses;
  let low = 0;
  for (let high = uses.length - 1; low < high;) {
    const middle = (low + high) >> 1;
    if (uses[middle].index < index) low = middle + 1;
    else high = middle;
  }
  return uses[low];
}
