/**
 * A block, or the head of a global, kept as text. What LLVM would number is written by its id,
 * after a 0 that no real number starts with (two, for a struct type):
 *
 *   %0812 = add i32 %0807, 1, !dbg !0933    for    %5 = add i32 %2, 1, !dbg !17
 *
 * That text changes only when the block does, and the numbers are put in when it is shown. For
 * that, a piece also keeps the nodes, attribute groups and types that it mentions.
 */
import type { AttributeSet } from '../core/ir/attributes';
import type { BasicBlock } from '../core/ir/block';
import type { GlobalValue } from '../core/ir/globals';
import type { MDOperand } from '../core/ir/metadata';
import type { Module } from '../core/ir/module';
import { VOID, type Type } from '../core/ir/types';
import type { LocalValue } from '../core/ir/values';
import { present } from '../core/support/invariant';
import { writeBlock, type LineRole, type LineSink } from '../core/syntax/print/function';
import {
  aliasText,
  functionComments,
  functionHeader,
  variableText,
} from '../core/syntax/print/globals';
import {
  addAttachments,
  addBlockSlots,
  STABLE_NUMBERING,
  type Numbering,
  type SlotSink,
} from '../core/syntax/print/numbering';
import { TypePrinter } from '../core/syntax/print/types';
import { holdsNoStruct, TypeWalk } from '../core/syntax/print/used-structs';
import { Writer } from '../core/syntax/print/writer';
import type { Line } from './listing';

const NUMBERING_BY_ID: Numbering = {
  value: ({ id }) => `0${id}`,
  node: ({ id }) => `0${id}`,
  group: (set) => `0${STABLE_NUMBERING.group(set)}`,
};

class TypesById extends TypePrinter {
  constructor(private readonly hidesNames: boolean) {
    super();
  }

  override text(type: Type): string {
    const hasName = type.kind === 'struct' && type.name !== undefined;
    return hasName && (this.hidesNames || type.name === '') ? `%00${type.id}` : super.text(type);
  }
}

export function writerById(module: Module): Writer {
  return new Writer(module, new TypesById(module.hidesStructNames), NUMBERING_BY_ID);
}

const STRING_OR_ID = /"[^"]*"|([%@!#]|^)0(0?)(\d+)/g;

export type IdKind = 'local' | 'type' | '@' | '!' | '#';

/** Puts a number in the place of each id in a line. */
export function replaceIds(
  text: string,
  numberOf: (kind: IdKind, id: number) => number | string,
): string {
  return text.replace(STRING_OR_ID, (whole, sigil: string | undefined, zero, digits: string) => {
    if (sigil === undefined) return whole;
    const isOwnKind = sigil === '@' || sigil === '!' || sigil === '#';
    return `${sigil}${numberOf(isOwnKind ? sigil : zero ? 'type' : 'local', Number(digits))}`;
  });
}

export const LABEL_AND_COMMENT = /^((?:"[^"]*"|[^":])*:) +; (.*)$/;
const ROLES: readonly LineRole[] = ['header', 'blank', 'label', 'body', 'close', 'comment'];

/** What a piece mentions, in the order in which the printer meets it. */
export interface Mentions {
  readonly nodes: readonly MDOperand[];
  /** Of calls only. */
  readonly groups: readonly AttributeSet[];
  /** Where the search for struct types starts. */
  readonly typeRoots: readonly (Type | { readonly kind: 'root'; readonly of: MDOperand })[];
}

const NO_MENTIONS: Mentions = { nodes: [], groups: [], typeRoots: [] };

class MentionFinder extends TypeWalk implements SlotSink {
  private readonly nodes = new Set<MDOperand>();
  private readonly groups = new Set<AttributeSet>();
  private readonly typeRoots = new Set<Mentions['typeRoots'][number]>();

  addNode(root: MDOperand): void {
    if (root?.kind === 'node') this.nodes.add(root);
  }

  addGroup(set: AttributeSet): void {
    if (!set.isEmpty) this.groups.add(set);
  }

  type(root: Type): void {
    if (!holdsNoStruct(root)) this.typeRoots.add(root);
  }

  metadata(root: MDOperand): void {
    if (root?.kind !== 'node' || this.seen.add(root))
      this.typeRoots.add({ kind: 'root', of: root });
  }

  finish(): Mentions {
    const { nodes, groups, typeRoots } = this;
    if (nodes.size + groups.size + typeRoots.size === 0) return NO_MENTIONS;
    return { nodes: [...nodes], groups: [...groups], typeRoots: [...typeRoots] };
  }
}

type Subject = BasicBlock | GlobalValue;

function mentionsOf(subject: Subject, module: Module): Mentions {
  const finder = new MentionFinder();
  if (subject.kind === 'block') {
    addBlockSlots(module, subject, finder);
    finder.block(subject);
  } else {
    addAttachments(module, subject.attachments, finder);
    finder.global(subject);
  }
  return finder.finish();
}

interface Printed {
  readonly text: string;
  /** For each line, its owner and role as one number, or 0 if it continues the line above. */
  readonly keys: readonly number[];
}

function write(w: Writer, subject: Subject, emit: LineSink): void {
  const { id } = subject;
  if (subject.kind === 'block') {
    if (!subject.isEntry) emit('', id, 'blank');
    writeBlock(w, subject, emit);
  } else if (subject.kind === 'function') {
    for (const comment of functionComments(w, subject)) emit(comment, id, 'comment');
    emit(functionHeader(w, subject), id, 'header');
  } else {
    emit(
      subject.kind === 'variable' ? variableText(w, subject) : aliasText(w, subject),
      id,
      'header',
    );
  }
}

function printed(w: Writer, subject: Subject): Printed {
  const texts: string[] = [];
  const keys: number[] = [];
  write(w, subject, (text, ownerId, role) => {
    texts.push(text);
    keys.push(ownerId * ROLES.length + ROLES.indexOf(role));
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) keys.push(0);
  });
  return { text: texts.join('\n'), keys };
}

/** The values that a piece defines, in the order in which the unnamed ones are numbered. */
interface Values {
  readonly ids: readonly number[];
  readonly names: readonly string[];
  readonly instructionCount: number;
}

function valuesOf(subject: Subject): Values {
  const instructions = subject.kind === 'block' ? subject.instructions : [];
  let values: readonly LocalValue[] = subject.kind === 'function' ? subject.args : [];
  if (subject.kind === 'block') values = [subject, ...instructions.filter((i) => i.type !== VOID)];
  return {
    ids: values.map(({ id }) => id),
    names: values.map(({ name }) => name),
    instructionCount: instructions.length,
  };
}

/** It reads its subject only when it is asked. Before the subject is edited, call `detach`. */
export class Piece {
  readonly id: number;
  private knownText: Printed | undefined;
  private knownMentions: Mentions | undefined;
  private knownValues: Values | undefined;
  private source: { readonly subject: Subject; readonly writer: Writer } | undefined;

  /** `writer` is from {@link writerById}. */
  constructor(subject: Subject, writer: Writer) {
    this.id = subject.id;
    this.source = { subject, writer };
  }

  detach(): this {
    this.knownText = this.printed;
    this.knownMentions = this.mentions;
    this.knownValues = this.values;
    this.source = undefined;
    return this;
  }

  private read<T>(reader: (subject: Subject, writer: Writer) => T): T {
    const { subject, writer } = present(this.source, 'the subject of a piece');
    return reader(subject, writer);
  }

  private get printed(): Printed {
    return (this.knownText ??= this.read((subject, writer) => printed(writer, subject)));
  }

  get mentions(): Mentions {
    return (this.knownMentions ??= this.read((subject, { module }) => mentionsOf(subject, module)));
  }

  get values(): Values {
    return (this.knownValues ??= this.read(valuesOf));
  }

  get text(): string {
    return this.printed.text;
  }

  get lineCount(): number {
    return this.printed.keys.length;
  }

  /** Of the instructions and debug records too. */
  get ownerIds(): number[] {
    return this.printed.keys.filter(Boolean).map((key) => Math.floor(key / ROLES.length));
  }

  equals({ printed: other }: Piece): boolean {
    const { text, keys } = this.printed;
    return text === other.text && keys.every((key, at) => key === other.keys[at]);
  }

  /** With ids in place of numbers. */
  get lines(): Line[] {
    const { text: all, keys } = this.printed;
    let ownerId = 0;
    return all.split('\n').map((text, at) => {
      const key = keys[at];
      const role = key === 0 ? undefined : ROLES[key % ROLES.length];
      if (role) ownerId = Math.floor(key / ROLES.length);
      const isLabel = role === 'label';
      // The `; preds =` comment changes whenever a neighbour does, which is shown there.
      const meaning = isLabel ? text.replace(LABEL_AND_COMMENT, '$1') : text;
      // The cases of a switch are known by what they say, so that removing one shifts no other.
      const ownKey = role === 'comment' ? `${ownerId} comment ${at}` : key || `${ownerId} ${text}`;
      return { text, meaning, ownerId, key: ownKey, isLabel };
    });
  }
}
