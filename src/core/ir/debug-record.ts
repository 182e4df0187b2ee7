import type { Instruction } from './instruction';
import { ValueAsMetadata, type MDNode, type Metadata } from './metadata';
import type { RecordRun } from './record-run';
import { newId } from './use';
import type { Value } from './values';
import { writable } from './writable';

export type DebugRecordKind = 'value' | 'declare' | 'declare_value' | 'assign' | 'label';

/** What a record says. A `#dbg_label` has only a `variable` (its label) and a `debugLocation`. */
export interface DebugRecordContents {
  /** One value, the values of a `!DIArgList`, or an empty node for "optimized out". */
  readonly location?: Value | readonly Value[] | MDNode;
  readonly variable: MDNode;
  readonly expression?: MDNode;
  readonly debugLocation: MDNode;
  /** Of `#dbg_assign` only. */
  readonly assignment?: {
    readonly id: MDNode;
    readonly address: Value | MDNode;
    readonly addressExpression: MDNode;
  };
}

/**
 * A line such as `#dbg_value(i32 %x, !7, !DIExpression(), !9)`. It belongs to the instruction
 * below it, but stays where it is when that instruction moves or is erased.
 */
export class DebugRecord {
  readonly id: number = newId();
  /** @internal */
  readonly run: RecordRun | undefined = undefined;
  /** @internal */
  readonly previous: DebugRecord | undefined = undefined;
  /** @internal */
  readonly next: DebugRecord | undefined = undefined;
  readonly sourceOffset: number = -1;
  readonly variable: MDNode;
  readonly expression: MDNode | undefined;
  readonly debugLocation: MDNode;
  readonly isArgumentList: boolean;
  readonly locations: readonly Metadata[];
  readonly assignId: MDNode | undefined;
  readonly address: Metadata | undefined;
  readonly addressExpression: MDNode | undefined;

  constructor(
    readonly kind: DebugRecordKind,
    { location, variable, expression, debugLocation, assignment }: DebugRecordContents,
  ) {
    const mention = (value: Value | MDNode): Metadata =>
      value.kind === 'node' ? value : new ValueAsMetadata(value, this);
    this.variable = variable;
    this.expression = expression;
    this.debugLocation = debugLocation;
    this.isArgumentList = isList(location);
    if (isList(location)) this.locations = location.map(mention);
    else this.locations = location ? [mention(location)] : [];
    this.assignId = assignment?.id;
    this.address = assignment && mention(assignment.address);
    this.addressExpression = assignment?.addressExpression;
  }

  /** The instruction below it. */
  get owner(): Instruction | undefined {
    return this.run?.owner;
  }

  get values(): Value[] {
    return this.locations.filter((mention) => mention.kind === 'value').map(({ value }) => value);
  }

  /** What it says now. `new DebugRecord(kind, { ...contents, expression })` is a changed copy. */
  get contents(): DebugRecordContents {
    const { variable, expression, debugLocation, assignId, address, addressExpression } = this;
    const location = this.isArgumentList ? this.values : mentioned(this.locations[0]);
    const target = mentioned(address);
    const assignment = assignId &&
      target &&
      addressExpression && { id: assignId, address: target, addressExpression };
    return { location, variable, expression, debugLocation, assignment };
  }

  /** Swaps each of its nodes for another. Only for a record that is being read or copied. */
  remapNodes(map: (node: MDNode) => MDNode): void {
    const mapped = <M extends Metadata | undefined>(old: M): M | MDNode =>
      old?.kind === 'node' ? map(old) : old;
    const fields = writable(this as DebugRecord);
    fields.variable = map(this.variable);
    fields.expression = mapped(this.expression);
    fields.debugLocation = map(this.debugLocation);
    if (this.locations[0]?.kind === 'node') fields.locations = this.locations.map(mapped);
    fields.assignId = mapped(this.assignId);
    fields.address = mapped(this.address);
    fields.addressExpression = mapped(this.addressExpression);
  }

  /** Stops following its values, once it is erased. */
  release(): void {
    for (const mention of [...this.locations, this.address]) {
      if (mention?.kind === 'value') mention.detach();
    }
  }
}

function isList(location: DebugRecordContents['location']): location is readonly Value[] {
  return Array.isArray(location);
}

function mentioned(mention: Metadata | undefined): Value | MDNode | undefined {
  if (mention?.kind === 'value') return mention.value;
  return mention?.kind === 'node' ? mention : undefined;
}

/** The records that name a value, each once. */
export function debugUsers(value: Value): DebugRecord[] {
  if (!value.metadataUses) return [];
  const records = value.metadataUses.map(({ record }) => record).filter((record) => !!record);
  return records.length < 2 ? records : [...new Set(records)];
}
