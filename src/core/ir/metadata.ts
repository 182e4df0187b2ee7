/** Metadata: nodes, strings, and values seen as metadata. */
import type { DebugRecord } from './debug-record';
import { METADATA } from './types';
import { newId, ValueBase } from './use';
import type { Value } from './values';
import { writable } from './writable';

export type Metadata = MDNode | MDString | ValueAsMetadata;
export type MDOperand = Metadata | null;

/** A field of a specialized node that is not itself metadata: a line number, a tag, some flags. */
export type MDScalar = bigint | number | boolean | string | undefined;

export interface MDString {
  readonly kind: 'string';
  readonly bytes: string;
}

export function mdString(bytes: string): MDString {
  return { kind: 'string', bytes };
}

/** One mention of a value in metadata. It follows the value when that is replaced. */
export class ValueAsMetadata {
  readonly kind = 'value';
  /** Where it stands in its value's `metadataUses`. */
  private position = -1;

  /** `record` is the debug record that this is a location of, if any. */
  constructor(
    readonly value: Value,
    readonly record?: DebugRecord,
  ) {
    this.attach(value);
  }

  retarget(value: Value): void {
    this.detach();
    this.attach(value);
  }

  /** Stops following the value. */
  detach(): void {
    const mentions = this.value.metadataUses;
    if (!mentions || this.position < 0) return;
    const last = mentions[mentions.length - 1];
    mentions[this.position] = last;
    last.position = this.position;
    mentions.pop();
    this.position = -1;
  }

  private attach(value: Value): void {
    writable(this as ValueAsMetadata).value = value;
    if (!value.tracksUses) return;
    const mentions = (writable(value).metadataUses ??= []);
    this.position = mentions.push(this) - 1;
  }
}

const NO_SCALARS: readonly MDScalar[] = [];

/** A tuple `!{...}`, or a specialized node such as `!DILocation(...)`. */
export class MDNode {
  readonly kind = 'node';
  readonly id: number = newId();
  readonly sourceOffset: number = -1;

  /** `tag` is empty for a tuple, and otherwise the name after the `!`. */
  constructor(
    readonly tag: string,
    readonly distinct: boolean,
    readonly operands: readonly MDOperand[],
    readonly scalars: readonly MDScalar[] = NO_SCALARS,
  ) {}

  nodeAt(index: number): MDNode | undefined {
    const operand = this.operands[index];
    return operand?.kind === 'node' ? operand : undefined;
  }

  stringAt(index: number): string | undefined {
    const operand = this.operands[index];
    return operand?.kind === 'string' ? operand.bytes : undefined;
  }

  valueAt(index: number): Value | undefined {
    const operand = this.operands[index];
    return operand?.kind === 'value' ? operand.value : undefined;
  }

  integerAt(index: number): bigint | undefined {
    const value = this.valueAt(index);
    return value?.kind === 'int' ? value.value : undefined;
  }
}

/** Metadata passed as an argument: `call void @llvm.f(metadata !0)`. */
export class MetadataValue extends ValueBase {
  readonly kind = 'metadata';

  constructor(readonly metadata: Metadata) {
    super(METADATA);
  }
}

/** Changes a node in place. Only for a distinct node, or one that is not uniqued yet. */
export function refillNode(
  node: MDNode,
  contents: Partial<Pick<MDNode, 'tag' | 'distinct' | 'operands' | 'scalars' | 'sourceOffset'>>,
): void {
  const fields = writable(node);
  fields.tag = contents.tag ?? node.tag;
  fields.distinct = contents.distinct ?? node.distinct;
  fields.operands = contents.operands ?? node.operands;
  fields.scalars = contents.scalars ?? node.scalars;
  fields.sourceOffset = contents.sourceOffset ?? node.sourceOffset;
}

/** Equal for operands that are the same metadata. */
export function operandKey(operand: MDOperand): string {
  if (operand === null) return '_';
  if (operand.kind === 'string') return `${operand.bytes.length}"${operand.bytes}`;
  return operand.kind === 'node' ? `!${operand.id}` : `%${operand.value.id}`;
}

export interface Attachment {
  readonly kind: string;
  readonly node: MDNode;
}

export function findAttachment(all: readonly Attachment[], kind: string): MDNode | undefined {
  for (const attachment of all) if (attachment.kind === kind) return attachment.node;
  return undefined;
}
