/** Writes operands: names, constants and metadata, with or without their types. */
import type { AttributeSet } from '../../ir/attributes';
import type { Constant, ConstantExpression, ConstantSplat } from '../../ir/constants';
import { FLAG_KEYWORDS } from '../../ir/flags';
import type { GlobalValue } from '../../ir/globals';
import type { Attachment, MDNode, MDOperand } from '../../ir/metadata';
import type { Module } from '../../ir/module';
import { opcodeInfo } from '../../ir/opcodes';
import { PTR, TOKEN, type Type } from '../../ir/types';
import { isGlobal, isLocal, type InlineAsm, type LocalValue, type Value } from '../../ir/values';
import { floatLiteral } from '../../numeric/float-text';
import { quoteBytes } from '../../support/bytes';
import { metadataNameText, nameText } from '../names';
import { attributeText } from './attributes';
import { isPrintedInPlace, specializedNodeText } from './debug-info';
import { wordsOfMask } from './masks';
import { inPrintingOrder, type Numbering } from './numbering';
import type { TypePrinter } from './types';

/** The flags as words, each with a space in front. */
export function flagsText(flags: number): string {
  if (flags === 0) return '';
  let text = flagTexts.get(flags);
  if (!text) flagTexts.set(flags, (text = ['', ...wordsOfMask(FLAG_KEYWORDS, flags)].join(' ')));
  return text;
}

const flagTexts = new Map<number, string>();

/** The third operand of a `shufflevector` that gives `result`. */
export function maskText(result: Type, positions: readonly number[]): string {
  const scale = result.kind === 'vector' && result.scalable ? 'vscale x ' : '';
  const type = `<${scale}${positions.length} x i32>`;
  if (positions.every((position) => position === 0)) return `${type} zeroinitializer`;
  if (positions.every((position) => position < 0)) return `${type} poison`;
  return `${type} <${positions.map((at) => `i32 ${at < 0 ? 'poison' : at}`).join(', ')}>`;
}

export class Writer {
  private readonly setTexts = new Map<AttributeSet, string>();
  private readonly keywordTexts = new Map<AttributeSet, string>();
  private readonly kindTexts = new Map<string, string>();

  constructor(
    readonly module: Module,
    readonly types: TypePrinter,
    readonly numbering: Numbering,
  ) {}

  type(type: Type): string {
    return type === PTR ? 'ptr' : this.types.text(type);
  }

  typed(value: Value): string {
    return `${this.type(value.type)} ${this.value(value)}`;
  }

  typedList(values: readonly Value[]): string {
    let text = '';
    for (const value of values) {
      text += `${text && ', '}${this.type(value.type)} ${this.value(value)}`;
    }
    return text;
  }

  value(value: Value): string {
    if (isLocal(value)) return `%${this.name(value)}`;
    if (isGlobal(value)) return `@${this.name(value)}`;
    if (value.kind === 'asm') return asmText(value);
    if (value.kind === 'metadata') return this.metadata(value.metadata);
    return value.kind === 'placeholder' ? '<badref>' : this.constant(value);
  }

  private name(value: LocalValue | GlobalValue): string | number {
    return value.name === '' ? this.numbering.value(value) : nameText(value.name);
  }

  /** The attributes with a space after them, or nothing. */
  attributes(set: AttributeSet): string {
    if (set.isEmpty) return '';
    let text = this.setTexts.get(set);
    if (text === undefined) {
      text = [...set.all.map((attribute) => attributeText(attribute, this.types)), ''].join(' ');
      this.setTexts.set(set, text);
    }
    return text;
  }

  /** The attributes that are not strings. */
  keywords(set: AttributeSet): string {
    let text = this.keywordTexts.get(set);
    if (text === undefined) {
      const keywords = set.all.filter((attribute) => attribute.text === undefined);
      text = keywords.map((attribute) => attributeText(attribute, this.types)).join(' ');
      this.keywordTexts.set(set, text);
    }
    return text;
  }

  /** ` #0`, or nothing. */
  group(set: AttributeSet): string {
    return set.isEmpty ? '' : ` #${this.numbering.group(set)}`;
  }

  metadata(metadata: MDOperand): string {
    if (metadata === null) return 'null';
    if (metadata.kind === 'string') return `!${quoteBytes(metadata.bytes)}`;
    if (metadata.kind === 'value') return this.typed(metadata.value);
    if (isPrintedInPlace(metadata)) return specializedNodeText(this, metadata);
    return `!${this.numbering.node(metadata)}`;
  }

  /** What stands after `!0 = `. */
  nodeBody(node: MDNode): string {
    const distinct = node.distinct ? 'distinct ' : '';
    if (node.tag !== '') return distinct + specializedNodeText(this, node);
    return `${distinct}!{${node.operands.map((operand) => this.metadata(operand)).join(', ')}}`;
  }

  /** Each `!kind !0` with the separator in front. */
  attachments(attachments: readonly Attachment[], separator: string): string {
    let text = '';
    for (const { kind, node } of inPrintingOrder(this.module, attachments)) {
      let name = this.kindTexts.get(kind);
      if (!name) this.kindTexts.set(kind, (name = `${metadataNameText(kind)} `));
      text += separator + name + this.metadata(node);
    }
    return text;
  }

  private constant(constant: Constant): string {
    const { type } = constant;
    switch (constant.kind) {
      case 'int':
        return String(constant.type.width === 1 ? constant.value === 1n : constant.signed);
      case 'float':
        return floatLiteral(constant.type.format, constant.bits);
      case 'zero':
        if (type === TOKEN) return 'none';
        return type.kind === 'pointer' ? 'null' : 'zeroinitializer';
      case 'bytes':
        return `c${quoteBytes(constant.bytes)}`;
      case 'aggregate': {
        const members = this.typedList(constant.operands);
        if (type.kind === 'struct') return type.packed ? `<{ ${members} }>` : `{ ${members} }`;
        return type.kind === 'array' ? `[${members}]` : `<${members}>`;
      }
      case 'splat':
        return this.splat(constant);
      case 'expression':
        return this.expression(constant, this.typedList(constant.operands));
      case 'blockaddress':
        return `blockaddress(${this.value(constant.block.fn)}, ${this.value(constant.block)})`;
      case 'wrapper':
        if (constant.keyword === 'ptrauth') return `ptrauth (${this.typedList(constant.operands)})`;
        return `${constant.keyword} ${this.value(constant.operands[0])}`;
      default:
        return constant.kind;
    }
  }

  /** Only a splat of a number has the short form. */
  private splat({ type, operands: [element] }: ConstantSplat): string {
    const member = this.typed(element);
    if (element.kind === 'int' || element.kind === 'float') return `splat (${member})`;
    const lanes = Array.from({ length: type.length });
    if (!type.scalable) return `<${lanes.map(() => member).join(', ')}>`;
    const vector = this.type(type);
    const first = `${vector} insertelement (${vector} poison, ${member}, i64 0)`;
    return `shufflevector (${first}, ${vector} poison, ${maskText(
      type,
      lanes.map(() => 0),
    )})`;
  }

  private expression({ opcode, type, details }: ConstantExpression, operands: string): string {
    const { flags = 0, inRange, elementType, positions } = details;
    let inside = operands;
    if (elementType) inside = `${this.type(elementType)}, ${inside}`;
    if (positions) inside += `, ${maskText(type, positions)}`;
    if (opcodeInfo(opcode).form === 'cast') inside += ` to ${this.type(type)}`;
    const range = inRange ? ` inrange(${inRange.join(', ')})` : '';
    return `${opcode}${flagsText(flags)}${range} (${inside})`;
  }
}

function asmText({ keywords, text, constraints }: InlineAsm): string {
  return `${['asm', ...keywords].join(' ')} ${quoteBytes(text)}, ${quoteBytes(constraints)}`;
}
