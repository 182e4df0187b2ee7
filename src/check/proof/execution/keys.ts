/** Texts that are equal for things that mean the same, even if they are in different modules. */
import type { AttributeList, AttributeSet } from '../../../core/ir/attributes';
import { isComposite } from '../../../core/ir/constants';
import type { GlobalValue } from '../../../core/ir/globals';
import type { Details, Instruction } from '../../../core/ir/instruction';
import type { MDNode, MDOperand } from '../../../core/ir/metadata';
import type { Module } from '../../../core/ir/module';
import { containedTypes, memberCount, type Type } from '../../../core/ir/types';
import { isGlobal, isLocal, type Value } from '../../../core/ir/values';
import { leavesFirst } from '../../../core/support/leaves-first';
import { ValueLabels } from '../../../core/syntax/value-labels';

export class Keys {
  private readonly numbers = new Map<string, string>();
  private readonly known = new Map<object, string>();
  private readonly definitions = new Map<GlobalValue, string>();
  private readonly labels = new Map<Module, ValueLabels>();
  private readonly globals = new Map<Module, Map<string, GlobalValue>>();

  /** A short text for a long one, so that the key of a nested thing does not double at each level. */
  private once(thing: object, spell: () => string): string {
    let key = this.known.get(thing);
    if (key !== undefined) return key;
    const text = spell();
    key = this.numbers.get(text) ?? `#${this.numbers.size}`;
    this.numbers.set(text, key);
    this.known.set(thing, key);
    return key;
  }

  /** With its `@`. */
  nameOf(global: GlobalValue): string {
    const labels = this.labels.get(global.module) ?? new ValueLabels(global.module);
    this.labels.set(global.module, labels);
    return labels.of(global);
  }

  namesake(global: GlobalValue, module: Module): GlobalValue | undefined {
    if (global.module === module) return global;
    const byName =
      this.globals.get(module) ?? new Map(module.globals.map((one) => [this.nameOf(one), one]));
    this.globals.set(module, byName);
    return byName.get(this.nameOf(global));
  }

  ofType(type: Type): string {
    return this.once(type, () => {
      const parts = containedTypes(type).map((part) => this.ofType(part));
      if (parts.length === 0 && type.kind !== 'struct') return `type ${type.id}`;
      const { packed, scalable, variadic } = type as {
        packed?: true;
        scalable?: true;
        variadic?: true;
      };
      const name = type.kind === 'target' ? `${type.name} ${type.integers.join()}` : '';
      return `${type.kind} ${name} ${memberCount(type)} ${packed ?? scalable ?? variadic} ${parts.join()}`;
    });
  }

  ofAttributes(set: AttributeSet, keeps: (name: string) => boolean = () => true): string {
    const kept = set.all.filter(({ name }) => keeps(name));
    return JSON.stringify(
      kept.map(({ name, numbers, type, text }) => [
        name,
        numbers?.join(),
        type && this.ofType(type),
        text,
      ]),
    );
  }

  private ofAttributeList({ fn, result, parameters }: AttributeList): string {
    const sets = [fn, result, ...parameters];
    return sets.map((set, at) => (set.isEmpty ? '' : `${at}${this.ofAttributes(set)}`)).join('');
  }

  /** For anything but a local value. A global stands for its name. */
  ofConstant(value: Value): string {
    return this.once(
      value,
      () => `${value.kind} ${this.ofType(value.type)} ${this.contentOf(value)}`,
    );
  }

  private contentOf(value: Value): string {
    if (isGlobal(value)) return this.nameOf(value);
    if (isComposite(value)) {
      if (value.kind === 'blockaddress') return `${value.id}`;
      const operands = value.operands.map((operand) => this.ofConstant(operand)).join();
      if (value.kind === 'wrapper') return `${value.keyword} ${operands}`;
      if (value.kind !== 'expression') return operands;
      const { flags, inRange } = value.details;
      return `${value.opcode} ${flags} ${inRange?.join()} ${this.ofDetails(value.details)} ${operands}`;
    }
    if (value.kind === 'asm')
      return JSON.stringify([value.text, value.constraints, value.keywords]);
    if (value.kind === 'metadata') return this.ofMetadata([value.metadata]);
    if (value.kind === 'int') return `${value.value}`;
    return value.kind === 'float' ? `${value.bits}` : value.kind === 'bytes' ? value.bytes : '';
  }

  /** Nodes are numbered as they are met, so cycles and distinct nodes compare by their structure. */
  ofMetadata(roots: readonly MDOperand[]): string {
    const isPlain = (operand: MDOperand): operand is MDNode =>
      operand?.kind === 'node' && operand.tag === '';
    const nodes = leavesFirst(roots.filter(isPlain), ({ operands }) => operands.filter(isPlain));
    const numbers = new Map(nodes.map((node, number) => [node, number]));
    const spell = (operand: MDOperand): string | number | undefined => {
      if (operand?.kind === 'node') return numbers.get(operand);
      if (operand?.kind !== 'value') return operand?.bytes;
      return isLocal(operand.value) ? `%${operand.value.id}` : this.ofConstant(operand.value);
    };
    return JSON.stringify(
      [roots, ...nodes.map(({ operands }) => operands)].map((list) => list.map(spell)),
    );
  }

  ofDetails(details: Partial<Details>): string {
    const { elementType, functionType, attributes, ...plain } = details;
    const types = [elementType, functionType].map((type) => type && this.ofType(type));
    const rest = Object.entries(plain).filter(([name]) => name !== 'inRange');
    return `${types.join()} ${attributes && this.ofAttributeList(attributes)} ${JSON.stringify(rest.sort(([a], [b]) => (a < b ? -1 : 1)))}`;
  }

  /** All that a global says of itself. It names the other globals that it mentions. */
  ofDefinition(global: GlobalValue): string {
    const key = this.definitions.get(global) ?? this.spellDefinition(global);
    this.definitions.set(global, key);
    return key;
  }

  private spellDefinition(global: GlobalValue): string {
    const { isConstant, align, threadLocal, callingConvention, linkage } = global.properties;
    const parts: unknown[] = [
      global.kind,
      linkage,
      isConstant,
      align,
      threadLocal,
      callingConvention,
    ];
    parts.push(this.ofType(global.type), this.ofType(global.valueType));
    parts.push(global.operandUses.map((use) => use && this.ofConstant(use.value)));
    if (global.kind !== 'function') return JSON.stringify(parts);
    const { instructions } = global;
    const positions = new Map<Value, number>(
      [...global.args, ...global.blocks, ...instructions].map((value, at) => [value, at]),
    );
    const spell = (value: Value): string | number => positions.get(value) ?? this.ofConstant(value);
    const line = (inst: Instruction): unknown[] => [
      inst.opcode,
      this.ofType(inst.type),
      inst.flags,
      this.ofDetails(inst.details),
      [...inst.operands, ...inst.keys].map(spell),
      inst.attachments.map(({ kind }) => kind),
    ];
    const metadata = instructions.flatMap(({ attachments }) => attachments.map(({ node }) => node));
    parts.push(
      this.ofAttributeList(global.attributes),
      instructions.map(line),
      this.ofMetadata(metadata),
    );
    return JSON.stringify(parts);
  }

  /** Whether the two, and all the globals that they lead to, are alike in every way. */
  areAlike(first: GlobalValue, second: GlobalValue): boolean {
    if (this.ofDefinition(first) !== this.ofDefinition(second)) return false;
    if (first.module === second.module) return true;
    return reachedFrom(first).every((global) => {
      const other = this.namesake(global, second.module);
      return other !== undefined && this.ofDefinition(global) === this.ofDefinition(other);
    });
  }
}

/** The global, and those that it mentions, directly or not. */
export function reachedFrom(root: GlobalValue, entersFunctions = true): GlobalValue[] {
  const partsOf = (value: Value): readonly Value[] => {
    if (isComposite(value)) return value.operands;
    if (!isGlobal(value) || (value.kind === 'function' && !entersFunctions)) return [];
    const own = value.operandUses.flatMap((use) => use?.value ?? []);
    if (value.kind !== 'function') return own;
    return [
      ...own,
      ...value.instructions.flatMap(({ operands }) => operands.filter((one) => !isLocal(one))),
    ];
  };
  return leavesFirst<Value>([root], partsOf).filter(isGlobal);
}
